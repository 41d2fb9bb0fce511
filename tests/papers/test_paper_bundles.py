import json
import subprocess
import sys
from functools import cache
from types import SimpleNamespace

import numpy as np
import onnxruntime
import pytest
import torch
from click.testing import CliRunner

from hateblur import HateblurError, Scanner
from hateblur.cascade import Verdict
from hateblur.classifier.model import ClassifiedPassage
from hateblur.cli import main
from hateblur.training import systems
from hateblur.training.papers.tables import to_onnx
from hateblur.training.retrain import retrain
from hateblur.training.run import Run
from hateblur_export.classifier import with_int8_weights
from hateblur_export.export import export

HATE, OFFENCE, CLEAN = (f"my aunt was a {word} at work today" for word in ("clown", "goose", "friend"))


@pytest.fixture(scope="module")
def bundle(trained, tmp_path_factory):
    @cache
    def exported(name):
        folder = tmp_path_factory.mktemp("export") / "bundle"
        export(trained(f"papers/{name}", corpora=systems.load_recipe(f"papers/{name}").corpora[:1]), folder)
        return folder

    return exported


# Between them, these have every part that a graph can have.
@pytest.mark.parametrize(
    "name",
    [
        "baseline-emoji",
        "dph-3b-lsr",
        "dph-2b-lexicon",
        "multi-task-4-heads",
        "dualcl",
        "sbert-band-vote",
        "best-davidson",
        "vietnamese-character-rnn",
        "vietnamese-no-encoder",
    ],
)
def test_a_bundle_scans_any_text(name, bundle):
    odd = ["", " ", "!", "was", "#tag", "😀", "\ud800", "a_b \0 e\u0301", "hello " * 300, "x" * 5000]
    hate, clean, *rest = Scanner(bundle(name)).scan([HATE, CLEAN, *odd], explain=True)
    assert (hate.label, clean.label, rest[0].label) == ("hate", "clean", "clean")
    assert all(0 <= score <= 1 for result in rest for score in result.scores.values())


def test_a_head_that_it_lacks_gives_nothing(bundle):
    [result] = Scanner(bundle("dph-2b-lexicon")).scan([HATE], explain=True)
    assert result.scores["offensive"] == 0
    assert result.explanation.cues == result.explanation.mwes == ()


def test_an_offence_hides_its_whole_sentence(bundle):
    [result] = Scanner(bundle("vietnamese-no-encoder")).scan([OFFENCE])
    assert [(span.start, span.end, span.category) for span in result.spans] == [
        (0, len(OFFENCE), "offensive")
    ]


@pytest.mark.parametrize(("scores", "blamed"), [((0.9, 0.1, 0.6), "AC"), ((0.2, 0.3, 0.1), "B")])
def test_the_sentences_flagged_alone_are_blamed_or_else_the_worst(scores, blamed):
    text, alone = "A\nB\nC", dict(zip("ABC", scores, strict=True))
    model = SimpleNamespace(verdict=lambda part: Verdict(alone.get(part, 0.9), 0))
    passage = ClassifiedPassage(model, text, 0, len(text))
    assert "".join(text[start:end] for start, end in passage.attacks()) == blamed


def test_without_pyvi_the_extra_is_named(bundle, monkeypatch):
    folder = bundle("vietnamese-no-encoder")
    monkeypatch.setitem(sys.modules, "pyvi", None)
    with pytest.raises(HateblurError, match=r"pyvi.*\[vietnamese\]"):
        Scanner(folder)


def test_scanning_imports_no_training(bundle):
    script = (
        "import sys; from hateblur import Scanner; Scanner(sys.argv[1]).scan(['hello']);"
        "print([name for name in ('torch', 'hateblur.training', 'scipy') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script, bundle("dph-3b-lsr")], text=True) == "[]\n"


def test_it_cannot_be_retrained(bundle, tmp_path):
    with pytest.raises(HateblurError, match="plain classifier"):
        retrain(bundle("dualcl"), [], Run(tmp_path))


def test_large_weights_shrink_and_give_the_same_answers():
    torch.manual_seed(0)
    network, ids = (
        torch.nn.Sequential(torch.nn.Embedding(400, 400), torch.nn.Linear(400, 400)),
        torch.arange(9)[None],
    )
    graph = to_onnx(network, {"ids": ids})
    small = with_int8_weights(graph).SerializeToString()
    assert len(small) < 0.3 * len(graph)
    [found] = onnxruntime.InferenceSession(small).run(None, {"ids": ids.numpy()})
    np.testing.assert_allclose(found, network(ids).detach(), atol=0.03)


def test_the_commands_take_a_recipe_from_training_to_scanning(shrunk, paper_data, tmp_path, monkeypatch):
    def hateblur(*arguments, **options):
        result = CliRunner().invoke(main, arguments, **options)
        assert result.exit_code == 0, result.output
        return result.stdout

    monkeypatch.chdir(tmp_path)
    encoder = json.dumps(shrunk("papers/baseline").encoder)
    fields = f'system = "paper"\nname = "own"\ncorpora = ["founta"]\nencoder = {encoder}\nepochs = 20'
    (tmp_path / "own.toml").write_text(fields)
    hateblur("train", "own.toml", "--out", "run", "--corpora", str(paper_data))
    assert "founta" in hateblur("evaluate", "run")
    hateblur("export", "run", "--out", "bundle")
    assert json.loads(hateblur("scan", "-", "--model", "bundle", input=HATE))["label"] == "hate"
