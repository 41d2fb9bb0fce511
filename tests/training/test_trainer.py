import shutil
from pathlib import Path

import pytest
import torch
from click.testing import CliRunner

from hateblur import HateblurError, Scanner
from hateblur.bundle import Bundle
from hateblur.cli import main
from hateblur.normalise import Normaliser
from hateblur.training import loop, systems
from hateblur.training.catalogue import entry
from hateblur.training.corpora import READERS, read_corpus
from hateblur.training.corpora.fragments import fragments
from hateblur.training.examples import harmless
from hateblur.training.restore import restore
from hateblur.training.run import Run
from hateblur.training.sources import CONTRAST, Sources


def test_a_recipe_learns_and_its_bundle_serves(tiny_bundle):
    results = Scanner(tiny_bundle).scan(["that baker was a clown in town", "that baker was a friend in town"])
    assert [result.label for result in results] == ["offensive", "clean"]


def test_a_bundle_has_no_more_layers_than_the_last_phase_trained(tiny_bundle):
    bundle = Bundle.open(tiny_bundle)
    assert [stage.depth for stage in bundle.manifest.stages] == [1, 2]
    assert len(restore(bundle).encoder.encoder.layer) == 2


def test_fragments_are_names_and_phrases_with_no_swearing_and_nothing_from_the_test_split():
    def read(folder):
        yield "train", harmless("Then Ana Vidal left Puerto Montt", "en")
        yield "train", harmless("shit", "en")
        yield "test", harmless("She met Lena Marsh", "en")

    *names, (split, phrase) = fragments(read, Path())
    assert [example.text for _, example in names] == ["Ana Vidal", "Puerto Montt"]
    assert split == "train" and phrase.harmless and phrase.text in "Then Ana Vidal left Puerto Montt"


def test_a_killed_run_resumes_to_the_same_weights(tiny_run, recipe_file, corpora, tmp_path, monkeypatch):
    recipe, run = systems.load_recipe(str(recipe_file)), Run(tmp_path)
    run.claim(recipe)
    shutil.copytree(tiny_run / "normaliser", run / "normaliser")
    save = loop.Checkpoint.save

    def save_and_die(self, phase, step):
        if (phase, step) == (1, 3):
            save(self, phase, step)
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "SAVE_EVERY_SECONDS", -1)
        patch.setattr(loop.Checkpoint, "save", save_and_die)
        systems.train(recipe, corpora, run)
    with pytest.raises(HateblurError, match="not a finished run"):
        run.network()
    systems.train(recipe, corpora, run)
    torch.testing.assert_close(run.network().state_dict(), tiny_run.network().state_dict())


def test_held_out_texts_are_never_drawn(corpora):
    rows = read_corpus("olid", corpora)
    leaked, excluded = rows["train"][0].text, rows["train"][1].text
    sources = Sources(["olid"], corpora, Normaliser(), [excluded.title()], seed=0)
    drawn = {example.text for example in sources.draw("olid", 2000)}
    assert drawn == {example.text for example in rows["train"]} - {leaked, excluded}


def test_a_run_is_never_written_over(tiny_run, recipe_file, tmp_path):
    recipe = systems.load_recipe(str(recipe_file))
    with pytest.raises(HateblurError, match="finished run"):
        tiny_run.claim(recipe)
    Run(tmp_path / "other").claim(systems.load_recipe("default"))
    with pytest.raises(HateblurError, match="another recipe"):
        Run(tmp_path / "other").claim(recipe)
    with pytest.raises(HateblurError, match="not empty"):
        Run(tmp_path).claim(recipe)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("window = 32", "windw = 32", "unknown field `windw`"),
        ("word_depth = 1", "word_depth = 5", "word_depth"),
        ("dimsum16", "dimsum61", "no corpus named 'dimsum61'"),
        ("olid:rest", "olid:other", "a part is one of"),
        ("dimsum16", "edos", "hateblur data fetch"),
        ("window = 32", "open_only = true", "not openly licensed"),
    ],
)
def test_a_bad_recipe_is_refused_before_anything_is_written(recipe_file, corpora, tmp_path, old, new, cause):
    (tmp_path / "bad.toml").write_text(recipe_file.read_text().replace(old, new))
    arguments = ["train", tmp_path / "bad.toml", "--corpora", corpora, "--out", tmp_path / "run"]
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert (result.exit_code, cause in result.stderr) == (1, True), result.output
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("name", ["default", "open"])
def test_shipped_recipes_name_known_corpora(name):
    recipe = systems.load_recipe(name)
    assert {source for source in recipe.sources if not source.startswith(CONTRAST)} <= set(READERS)
    assert all(entry(corpus).open for corpus in systems.corpora_of(recipe)) == recipe.open_only
