import csv
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from batch_stand_in import COMMAND

POSTS = "id,Text,label\n1,good café,mine\n2,😀 idiot,yours\n"


def rows_of(name):
    if name.endswith(".parquet"):
        return pq.read_table(name).to_pylist()
    if name.endswith(".db"):
        with closing(sqlite3.connect(name)) as database:
            database.row_factory = sqlite3.Row
            return [dict(row) for row in database.execute("SELECT * FROM results")]
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if name.endswith(".tsv") else ","))


@pytest.fixture
def posts(scan):
    Path("posts.csv").write_text(POSTS, "utf-8")
    return Path("posts.csv")


def test_a_result_has_the_contracts_shape_and_its_row(scan, posts):
    outcome = scan(posts, "--mask")
    assert outcome.records[1] == {
        "label": "offensive",
        "scores": {"hate": 0.1, "offensive": 0.9},
        "spans": [{"start": 2, "end": 7, "category": "offensive", "score": 0.9}],
        "masked": "😀 █████",
        "row": 3,
        "input": {"id": "2", "Text": "😀 idiot", "label": "yours"},
    }
    assert "1 clean, 1 offensive, 0 hate" in outcome.stderr


def test_level_explain_and_column_reach_the_scanner(scan, posts):
    assert scan(posts, "--level", "light").records[1]["spans"] == []
    assert scan(posts, "--explain", "--column", "LABEL").records[0]["normalised"] == "mine"
    assert "'id', 'Text', 'label'" in scan(posts, "--column", "body", status=1).stderr
    assert len(scan(posts, "--no-header", "--column", "column_2").records) == 3


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.parquet", "out.db"])
def test_flat_outputs_keep_the_inputs_columns_beside_ours(scan, posts, name):
    for _ in range(2):
        scan(posts, "--output", name, "--mask", "--explain")
    rows = rows_of(name)
    assert list(rows[0])[:3] == ["id", "Text", "label"]
    assert [(row["Text"], row["label"], row["hateblur_label"], row["hateblur_masked"]) for row in rows] == [
        ("good café", "mine", "clean", "good café"),
        ("😀 idiot", "yours", "offensive", "😀 █████"),
    ]
    assert json.loads(rows[1]["hateblur_cues"]) == [{"start": 2, "end": 7}]
    assert sorted(path.name for path in Path().iterdir()) == [name, "posts.csv"]


def test_results_can_be_scanned_again(scan, posts):
    scan(posts, "-o", "once.csv", "--mask")
    scan("once.csv", "-o", "twice.csv", "--column", "hateblur_masked")
    row = rows_of("twice.csv")[1]
    assert (row["hateblur_label"], row["hateblur2_label"]) == ("offensive", "clean")


def test_no_cell_of_a_csv_is_a_formula(scan):
    texts = ["=1+1", "+a", "-1+1", "@a", " =a", "\t=a"]
    lines = "".join(json.dumps({"text": text, "=name": text, "votes": "-5"}) + "\n" for text in texts)
    scan("-", "--format", "jsonl", "-o", "out.csv", "--mask", stdin=lines)
    for row, text in zip(rows_of("out.csv"), texts, strict=True):
        assert (row["text"], row["'=name"], row["hateblur_masked"], row["votes"]) == (*["'" + text] * 3, "-5")


@pytest.mark.parametrize("name", ["out.parquet", "out.db"])
def test_uneven_json_rows_lose_nothing(scan, name):
    rows = [{"text": "a", "id": 2**60, "n": 1, "big": 2**70}] * 200
    rows += [{"text": "\ud83d", "id": 1, "n": 0.5, "N": True, 'late "]': {"a": [1]}}]
    scan("-", "--column", "text", "-o", name, stdin="\n".join(map(json.dumps, rows)))
    first, *_, last = rows_of(name)
    assert (first["id"], first["n"], first["big"]) == (2**60, 1, str(2**70))
    assert list(last.values())[:6] == ["\ufffd", 1, 0.5, None, True, '{"a":[1]}']


def test_parquet_to_parquet_keeps_types_and_skips_bad_rows(scan):
    count = 9000
    table = pa.table(
        {
            "text": [None if number % 1000 == 5 else f"post {number}" for number in range(count)],
            "price": [Decimal("1.50")] * count,
            "day": [date(2024, 1, 2)] * count,
            "when": pa.array(range(count), pa.timestamp("ns")),
            "tags": [[b"\xff"]] * count,
        }
    )
    pq.write_table(table, "in.parquet", row_group_size=2500)
    assert "row 6 has nothing" in scan("in.parquet", "-o", "out.parquet").stderr
    assert pq.read_table("out.parquet").select(table.column_names).equals(table.drop_null())


def test_other_tables_of_a_database_are_safe(scan, posts):
    with closing(sqlite3.connect("out.db")) as database:
        database.executescript("CREATE TABLE results (mine); INSERT INTO results VALUES (1)")
        assert "no scan wrote" in scan(posts, "-o", "out.db", status=1).stderr
        database.execute("ALTER TABLE results RENAME TO mine")
        scan(posts, "-o", "out.db")
        assert database.execute("SELECT * FROM mine").fetchall() == [(1,)]


def test_the_input_is_never_overwritten(scan, posts):
    Path("soft.jsonl").symlink_to(posts)
    Path("hard.csv").hardlink_to(posts)
    for name in (posts, posts.resolve(), "soft.jsonl", "hard.csv"):
        assert "is the input" in scan(posts, "-o", name, status=1).stderr
    with posts.open("a+") as file:
        assert subprocess.run([*COMMAND, "-", "-o", posts], stdin=file).returncode == 1
        assert subprocess.run([*COMMAND, posts], stdout=file).returncode == 1
    assert posts.read_text("utf-8") == POSTS


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "missing.csv cannot be read"),
        (["."], "cannot be read"),
        (["posts.xlsx"], "Save its sheet as CSV"),
        (["posts.csv", "--format", "parquet"], "cannot be read as Parquet"),
        (["posts.csv", "--format", "jsonl"], "row 1 is not JSON"),
        (["posts.csv", "--encoding", "rot13"], "not an encoding"),
        (["posts.csv", "-o", "no/out.csv"], "does not exist"),
        (["posts.csv", "-o", "out.xlsx"], "not an output format"),
    ],
)
def test_mistakes_are_named_and_cost_no_earlier_output(scan, posts, arguments, message):
    Path("out.jsonl").write_text("earlier")
    assert message in scan("-o", "out.jsonl", *arguments, status=1).stderr
    assert Path("out.jsonl").read_text() == "earlier"
    assert len(list(Path().iterdir())) == 2


def test_bad_rows_are_reported_and_the_rest_go_on(scan):
    outcome = scan("-", "-c", "text", stdin='{"text": "a"}\noops\n{"text": [1]}\n{"text": 42}\n')
    assert [record["row"] for record in outcome.records] == [1, 4]
    assert all(part in outcome.stderr for part in ("row 2 is not JSON", "row 3 has list", "2 bad rows"))
    assert "No row" in scan("-", "-c", "text", stdin='{"text": null}', status=1).stderr


@pytest.mark.parametrize("name", ["out.csv", "out.parquet", "out.db"])
@pytest.mark.parametrize("content", ["", "id,text\n"])
def test_no_rows_give_an_empty_table(scan, name, content):
    scan("-", "--format", "csv", "-o", name, stdin=content)
    assert rows_of(name) == []


def test_a_result_is_one_line_whatever_its_text(scan):
    texts = ["a\u2028b\x85c", "", "\x1b[0m"]
    assert [record["text"] for record in scan("-", stdin="\n".join(texts)).records] == texts


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [(["--help"], {"numpy", "onnxruntime", "chardet", "tqdm"}), (["scan", "-"], {"filelock"})],
)
def test_a_command_imports_only_what_it_needs(arguments, unneeded):
    command = [sys.executable, "-X", "importtime", "-m", "hateblur", *arguments]
    done = subprocess.run(command, input="hello", capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {*unneeded, "flask", "pandas", "pyarrow", "ray", "sqlite_utils", "torch"}


def test_the_real_scanner_through_the_real_command():
    from hateblur import Scanner

    texts = ["Have a lovely day", "you are a stupid idiot"]
    command = [sys.executable, "-m", "hateblur", "scan", "-", "--explain"]
    done = subprocess.run(command, input="\n".join(texts), capture_output=True, text=True, check=True)
    expected = zip(Scanner(threads=1).scan(texts, explain=True), texts, strict=True)
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        result.to_dict() | {"row": number, "text": text} for number, (result, text) in enumerate(expected, 1)
    ]
