import json

import pytest
import torch
from click.testing import CliRunner
from msgspec.structs import replace
from torchcrf import CRF

from hateblur.cli import main
from hateblur.errors import HateblurError
from hateblur.training import systems
from hateblur.training.mwe import corpora
from hateblur.training.mwe.corpora import Sentence
from hateblur.training.mwe.lookup import Lookup
from hateblur.training.mwe.lsr import Crf
from hateblur.training.mwe.schemes import from_tags, passes_filter, to_tags
from hateblur.training.run import Run

RECIPES = sorted(f"mwe/{path.stem}" for path in (systems.FOLDER / "mwe").glob("*.toml"))
VIS = "I|PRON paid_ a|DET short|ADJ _visit|V.LVC.full-v.social to|P "
VIS += "the|DET bus_stop|N-n.LOCATION last|ADJ~night|N"


@pytest.fixture
def annotated(tmp_path):
    (folder := tmp_path / corpora.STREUSLE / "train").mkdir(parents=True)
    (folder / "streusle.ud_train.vis").write_text(f"review-1\t{VIS}\n")
    return corpora.streusle(tmp_path, "train")[0]


@pytest.mark.parametrize("name", RECIPES)
def test_each_recipe_learns(name, mwe_corpora, encoder_folder, tmp_path):
    recipe = systems.load_recipe(name)
    if recipe.lsr:
        lsr = replace(recipe.lsr, encoder=str(encoder_folder), width=16, rate=0.05, epochs=14)
        recipe = replace(recipe, lsr=lsr)
    systems.train(recipe, mwe_corpora, Run(tmp_path))
    figures = json.loads((tmp_path / "figures.json").read_bytes())
    taggers = {"mwe/lexicon": ["lexicon"], "mwe/two-step": ["lexicon", "LSR", "two-step"]}
    assert list(figures) == taggers.get(name, ["LSR"])
    assert all(trial["mwe_f1"] > 90 for trials in figures.values() for trial in trials)


def test_the_command_prints_figures_and_keeps_a_finished_run(mwe_corpora, tmp_path):
    command = ["train", "mwe/lexicon", "--corpora", str(mwe_corpora), "--out", str(tmp_path)]
    assert "link_f1         100.0" in CliRunner().invoke(main, command).output
    again = CliRunner().invoke(main, command)
    assert again.exit_code == 1
    assert "holds a finished run" in again.output


def test_a_missing_corpus_is_named(tmp_path):
    with pytest.raises(HateblurError, match=r"dimsum16\.test.*hateblur data fetch"):
        systems.train(systems.load_recipe("mwe/lexicon"), tmp_path, Run(tmp_path / "run"))


def test_a_scheme_that_its_corpus_cannot_fill_is_refused(tmp_path):
    text = (systems.FOLDER / "mwe" / "lsr-dsm.toml").read_text().replace('"BIOo"', '"BIOo-cat"')
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(HateblurError, match="DiMSUM has no categories"):
        systems.load_recipe(str(tmp_path / "mine.toml"))


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        ("BIOo", "O B o o I O O B I O O"),
        ("BIOo-cat", "O B-V.LVC.full o o I-V.LVC.full O O B-N I-N O O"),
        ("BIOo-cat-ss", "O-PRON B-V.LVC.full-v.social o-DET o-ADJ I_ O-P O-DET B-N-n.LOCATION I_ B-ADJ I~-N"),
    ],
)
def test_tag_schemes_keep_the_strong_expressions(annotated, scheme, expected):
    tags = to_tags(annotated, scheme)
    assert tags == expected.split()
    assert from_tags(tags) == annotated.mwes == [(1, 4), (7, 8)]


def test_the_output_filter():
    assert from_tags(list("BOIIOBI")) == [(5, 6)]
    words = ["ask", "@ana", "#help", "https://example.org", "out", "now"]
    chains = [(0, 1), (2, 4), (3, 4), (0, 4), (4, 5)]
    assert [chain for chain in chains if passes_filter(chain, words)] == [(4, 5)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("she Pays a very short visit", [(1, 5)]), ("pay a very very short visit", []), ("visit pay", [])],
)
def test_the_lexicon_matches_lemmas_across_gaps(annotated, text, expected):
    lookup = Lookup([annotated], {"paid": "pay", "pays": "pay"}, longest_gap=3)
    assert lookup(Sentence(text.split(), [])) == expected


def test_the_quick_crf_gives_the_library_s_likelihood():
    torch.manual_seed(0)
    ours, theirs = Crf(7, batch_first=True), CRF(7, batch_first=True)
    theirs.load_state_dict(ours.state_dict())
    emissions, tags = 30 * torch.randn(3, 9, 7), torch.randint(7, (3, 9))
    mask = torch.ones_like(tags, dtype=torch.bool)
    torch.testing.assert_close(ours(emissions, tags, mask), theirs(emissions, tags, mask))
