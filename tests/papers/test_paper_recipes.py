import json

import msgspec
import pytest
from paper_corpora import posts

from hateblur import HateblurError
from hateblur.training import systems
from hateblur.training.catalogue import entry
from hateblur.training.evaluation.predictions import Predictions
from hateblur.training.papers import trainer
from hateblur.training.papers.encoder import Trunk
from hateblur.training.run import Run

RECIPES = [name for name in systems.shipped_recipes() if name.startswith("papers/")]


def predictions(run):
    return msgspec.json.decode((run / "predictions.json").read_bytes(), type=list[Predictions])


@pytest.mark.parametrize("name", RECIPES)
def test_each_recipe_learns(name, trained):
    recipe = systems.load_recipe(name)
    assert name == f"papers/{recipe.name}"
    assert all(entry(folder) for folder in systems.corpora_of(recipe))
    run = trained(name, corpora=recipe.corpora[:1])
    assert min(map(trainer.macro_f1, predictions(run))) > 90


def test_each_corpus_and_seed_gives_its_own_predictions(trained):
    run = trained("papers/baseline", corpora=("waseem", "es women", "it immigrants"), seeds=(1, 2), epochs=1)
    found = [(each.name, each.seed) for each in predictions(run)]
    assert found[:2] == [("waseem", 1), ("waseem", 2)]
    assert found[2:5] == [(f"es->{language} women", 1) for language in ("en", "es", "it")]
    assert [each.languages[0] for each in predictions(run)[-3:]] == ["en", "es", "it"]


def test_a_test_text_is_kept_out_of_training(trained):
    widths = json.loads((trained("papers/baseline", corpora=("hateval",)) / "kept.json").read_bytes())[
        "widths"
    ]
    assert widths["rows"] == 160  # of 161


def test_vihsd_is_scored_with_and_without_the_texts_that_its_training_split_repeats(trained):
    official, unseen = predictions(trained("papers/vietnamese", corpora=("vihsd",)))
    assert set(official.texts) - set(unseen.texts) == {posts(3)[-1][0]}


def test_a_killed_run_resumes_without_repeating_a_seed_or_the_encoder(
    shrunk, paper_data, tmp_path, monkeypatch
):
    recipe, run, fit, started = shrunk("papers/baseline", seeds=(1, 2)), Run(tmp_path), trainer.fit, []

    def killed_once(*arguments):
        started.append(arguments[-1])
        if len(started) == 2:
            raise KeyboardInterrupt
        fit(*arguments)

    monkeypatch.setattr(trainer, "fit", killed_once)
    with pytest.raises(KeyboardInterrupt):
        systems.train(recipe, paper_data, run)
    monkeypatch.setattr(Trunk, "forward", None)
    systems.train(recipe, paper_data, run)
    assert started == [1, 2, 2]
    assert [each.seed for each in predictions(run)] == [1, 2]
    with pytest.raises(HateblurError, match="finished run"):
        systems.train(recipe, paper_data, run)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ('corpora = ["nowhere"]', "no corpus 'nowhere'"),
        ('corpora = ["hateval"]\ntasks = ["ner"]', "need `tuned_layers`"),
        ('corpora = ["hateval"]\nsentence = "none"', "must be `branches`"),
        ('corpora = ["hateval"]\nbranches = [{ kind = "bilstm", over = ["smell"] }]', "smell"),
        ('corpora = ["hateval"]\nbranches = [{ kind = "convolution", over = ["characters"] }]', "bilstm"),
    ],
)
def test_an_impossible_recipe_is_refused_with_its_fault(fields, message, tmp_path):
    (tmp_path / "own.toml").write_text(f'system = "paper"\nname = "own"\n{fields}')
    with pytest.raises(HateblurError, match=message):
        systems.load_recipe(str(tmp_path / "own.toml"))


def test_a_missing_corpus_is_named_before_a_run_is_made(shrunk, tmp_path):
    with pytest.raises(HateblurError, match="hateval"):
        systems.train(shrunk("papers/baseline"), tmp_path, Run(tmp_path / "run"))
    assert not (tmp_path / "run").exists()
