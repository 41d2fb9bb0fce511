import csv
import json
import shutil
from html.parser import HTMLParser
from importlib.metadata import entry_points
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner

from hateblur.bundle import DEFAULT_FOLDER
from hateblur.cli import ENTRY_POINT_GROUP, main
from hateblur.training.evaluation.predictions import Predictions
from hateblur.training.examples import Example

MARKUP = '</td><script>alert(1)</script><img src="x"> {{ 7 * 7 }}'
ROWS = [
    ("The library opens at nine on weekdays.", "clean"),
    ("La biblioteca abre a las nueve los lunes.", "clean"),
    ("you are a stupid idiot", "offensive"),
    ("Les immigrés sont tous des parasites", "hate"),
    ("The weather is lovely today.", "hate"),
]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def evaluate(*arguments):
    return CliRunner().invoke(main, ["evaluate", *arguments], catch_exceptions=False)


def report(*arguments):
    result = evaluate(*arguments)
    assert result.exit_code == 0, result.output
    return json.loads(Path("evaluation.json").read_bytes())


def make_run(name, system, **files):
    Path(name).mkdir()
    for stem, content in {"recipe": {"system": system}, **files}.items():
        Path(name, f"{stem}.json").write_bytes(msgspec.json.encode(content))


def answers(seed, wrong, test="tweets"):
    """Forty texts, of which the first `wrong` are misjudged, the very first most surely."""
    gold = [number % 2 for number in range(40)]
    predicted = [1 - label if number < wrong else label for number, label in enumerate(gold)]
    chances = [abs(1 - label - (0.99 - number / 100)) for number, label in enumerate(predicted)]
    texts = [MARKUP, *(f"{test} {number}" for number in range(1, 40))]
    languages = ["en"] * 20 + ["es"] * 20
    return Predictions(
        test, seed, ["clean", "hate"], texts, languages, gold, [[1 - p, p] for p in chances], predicted
    )


def write_rows(name="rows.csv"):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *ROWS])


def test_seeds_languages_errors_and_matched_pairs():
    make_run("old", "paper", predictions=[answers(1, 20), answers(2, 8), answers(3, 10)])
    make_run("new", "paper", predictions=[answers(1, 2), answers(1, 0, "other")])
    tweets, other = report("old", "new")["sets"]
    old = tweets["models"][0]
    assert (old["by_seed"], old["shown_seed"]) == ({"1": 50, "2": 80, "3": 75}, 3)
    assert old["score"]["interval"][0] < old["score"]["macro_f1"] == 75 < old["score"]["interval"][1]
    assert old["confusion"] == [[15, 5], [5, 15]]
    assert {code: part["macro_f1"] for code, part in old["by_language"].items()} == {"en": 50, "es": 100}
    assert [error["text"] for error in old["worst_errors"]] == answers(3, 10).texts[:10]
    (pair,) = tweets["comparisons"]
    assert (pair["difference"], pair["only_model_right"], pair["only_baseline_right"]) == (20, 8, 0)
    assert (pair["p_value"], pair["significant"]) == (2 / 256, True)
    assert (other["name"], other["comparisons"]) == ("other", [])


def test_users_text_stays_text_and_the_page_loads_nothing():
    make_run("<b>run", "paper", predictions=[answers(1, 4)])
    report("<b>run")
    tags, attributes, texts = set(), set(), []

    class Page(HTMLParser):
        def handle_starttag(self, tag, attrs):
            tags.add(tag)
            attributes.update(name for name, _ in attrs)

        def handle_data(self, data):
            texts.append(data.strip())

    Page().feed(Path("evaluation.html").read_text("utf-8"))
    assert {MARKUP, "<b>run"} <= set(texts)
    assert "svg" in tags
    assert not tags & {"script", "img", "link"} | attributes & {"src", "href"}


def test_a_bundle_on_a_user_s_file_gives_the_scanner_s_verdicts(default_scanner):
    write_rows()
    (figures,) = report("default", "--data", "rows.csv")["sets"][0]["models"]
    classes = ["clean", "offensive", "hate"]
    expected = [[0] * 3 for _ in classes]
    for (_, label), result in zip(ROWS, default_scanner.scan(text for text, _ in ROWS), strict=True):
        expected[classes.index(label)][classes.index(result.label)] += 1
    assert figures["confusion"] == expected
    assert {code: part["texts"] for code, part in figures["by_language"].items()} == {
        "en": 3,
        "es": 1,
        "fr": 1,
    }
    assert [curves["positive"] for curves in figures["curves"]] == ["offensive or hate", "hate"]
    assert "The weather is lovely today." in [error["text"] for error in figures["worst_errors"]]


@pytest.mark.parametrize(("corpus", "positive"), [("olid", "abusive"), ("hateval", "hate")])
def test_a_corpus_is_scored_in_the_classes_that_it_has(corpus, positive):
    Path(corpus).mkdir()
    for split, texts in {"train": "", "val": "", "test": "good day\nfine day\nyou idiot"}.items():
        Path(corpus, f"{split}_text.txt").write_text(texts)
        Path(corpus, f"{split}_labels.txt").write_text(texts and "0\n0\n1")
    (test,) = report("default", "--corpus", corpus, "--corpora", ".")["sets"]
    assert (len(test["classes"]), test["classes"][positive]) == (2, 1)


def test_a_bundle_answers_the_test_set_of_a_run():
    make_run("paper", "paper", predictions=[answers(1, 4)])
    (test,) = report("default", "paper")["sets"]
    assert [each["model"] for each in test["models"]] == ["default", "paper"]
    assert test["comparisons"][0]["baseline"] == "default"


def test_a_retraining_run_is_exported_and_scored_on_the_rows_that_it_held_out(monkeypatch):
    rows = [Example(f"text {number}", "", 0, number % 2) for number in range(20)]
    make_run("run", "retraining", development={"your rows": rows})
    (export,) = entry_points(group=ENTRY_POINT_GROUP, name="export")
    monkeypatch.setattr(
        export.load(), "callback", lambda out, **_: shutil.copytree(DEFAULT_FOLDER, out, dirs_exist_ok=True)
    )
    (test,) = report("run")["sets"]
    assert test["classes"] == {"clean": 2, "offensive": 2, "hate": 0}


def test_an_mwe_run_gives_the_mean_of_its_seeds():
    measures = ["precision", "recall"]
    measures += [f"{kind}_f1" for kind in ("mwe", "token", "link", "unseen", "variant", "identical")]
    make_run("lsr", "mwe", figures={"LSR": [dict.fromkeys(measures, value) for value in (40, 44)]})
    assert "42.0 / 42.0 / 42.0  lsr (LSR)" in evaluate("lsr").stdout
    assert "± 2.0" in Path("evaluation.html").read_text("utf-8")


@pytest.mark.parametrize("existing", ["evaluation.html", "evaluation.json"])
def test_nothing_is_replaced_unasked(existing):
    make_run("run", "paper", predictions=[answers(1, 4)])
    Path(existing).write_text("mine")
    assert "--overwrite" in evaluate("run").stderr
    assert [path.read_text() for path in Path().glob("evaluation.*")] == ["mine"]
    assert report("run", "--overwrite")["sets"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nowhere", "nowhere is not the folder of a run or a bundle"),
        ("unfinished", "unfinished is not a finished run"),
        ("damaged", "predictions.json is damaged"),
        ("tagger --data rows.json", "cannot use --data"),
        ("default --corpus nonsense", "no corpus named 'nonsense'"),
        ("default --data rows.json --out rows --overwrite", "would replace your data"),
    ],
)
def test_a_fault_is_named_and_no_report_is_written(arguments, message):
    write_rows("rows.json")
    make_run("unfinished", "paper")
    make_run("tagger", "mwe")
    make_run("damaged", "paper", predictions=[msgspec.structs.asdict(answers(1, 0)) | {"gold": [7] * 40}])
    result = evaluate(*arguments.split())
    assert (result.exit_code, list(Path().glob("*.html"))) == (1, [])
    assert message in result.stderr
