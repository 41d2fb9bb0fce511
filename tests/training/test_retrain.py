"""The shipped bundle learns an invented insult from 100 model-written rows."""

import csv
from pathlib import Path

import pytest
from click.testing import CliRunner

from hateblur import Scanner
from hateblur.cli import main

PEOPLE = ["my boss", "that referee", "your brother", "this driver", "the new guy"]
INSULTS = [
    "{} is a total {}",
    "{} is such a {} these days",
    "honestly, {} has always been a {}",
    "I think {} is the biggest {} in town",
    "what a {1} {0} turned out to be",
    "only a {1} would listen to {0}",
    "{} acts like a {} at every meeting",
    "tell {} to stop being a {}",
    "{}? A {} from head to toe",
    "we all know that {} is a {}",
]
KIND_WORDS = ["gem", "gentleman", "hero", "sweetheart", "genius"]
UNSEEN = [
    "Go home, you florp.",
    "My neighbour is a real florp.",
    "Who let this florp in here?",
    "You sound like a florp to me.",
    "She called again, the florp.",
]


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def retrained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("retraining")
    with (folder / "rows.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["text", "label"])
        for frame in INSULTS:
            for who, kind_word in zip(PEOPLE, KIND_WORDS, strict=True):
                rows.writerow([frame.format(who, "florp"), "offensive"])
                rows.writerow([frame.format(who, kind_word), "clean"])
    report = run("train", "--from", "default", "--data", folder / "rows.csv", "--out", folder / "run")
    run("export", folder / "run", "--out", folder / "bundle")
    return report, Scanner(folder / "bundle")


def test_it_learns_a_new_insult_in_sentences_it_has_not_seen(retrained, default_scanner):
    before, after = (
        sum(bool(result.spans) for result in scanner.scan(UNSEEN))
        for scanner in (default_scanner, retrained[1])
    )
    assert before < after
    assert after >= len(UNSEEN) - 1


def test_it_keeps_its_other_verdicts(retrained, default_scanner):
    files = (Path(__file__).parents[1] / "behaviour").glob("*.tsv")
    texts = [line.split("\t")[2] for file in files for line in file.read_text("utf-8").splitlines()]
    pairs = zip(default_scanner.scan(texts), retrained[1].scan(texts), strict=True)
    assert sum(before.label == after.label for before, after in pairs) / len(texts) >= 0.97


def test_it_reports_on_rows_that_it_held_out(retrained):
    header, clean, offensive, _ = retrained[0].splitlines()
    assert "before" in header and "after" in header
    assert clean.split()[:2] == ["clean", "10"]
    _, rows, _, right_after = offensive.split()
    assert int(rows) == 10 and int(right_after) >= 9
