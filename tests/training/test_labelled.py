import pytest

from hateblur import HateblurError
from hateblur.training.labelled import read_labelled


def read(tmp_path, content, name="rows.csv", encoding="utf-8"):
    (tmp_path / name).write_text(content, encoding)
    return [(example.text, example.label) for example in read_labelled(tmp_path / name)]


@pytest.mark.parametrize(
    ("name", "encoding", "content"),
    [
        ("rows.csv", "utf-8", "text,label\n'=très bien,clean\nyou goose,offensive\n"),
        ("rows.csv", "cp1252", "My rows\n\nLabel;TEXT\n Clean ;=très bien\n\nOFFENSIVE;you goose\n;\n"),
        (
            "rows.tsv",
            "utf-16",
            "text\tlabel\n=très bien\tclean\nyou goose\toffensive\nyou goose\toffensive\n",
        ),
        (
            "rows.jsonl",
            "utf-8",
            '{"text": "=très bien", "label": "clean"}\n{"Text": "you goose", "Label": "offensive"}',
        ),
    ],
)
def test_files_as_people_save_them(tmp_path, name, encoding, content):
    assert read(tmp_path, content, name, encoding) == [("=très bien", "clean"), ("you goose", "offensive")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,class\nhello,clean\n", "no column named 'label'"),
        ("text,label\nhello,clean\nyou goose,rude\n", "row 3 has the label 'rude'"),
        ("text,label\nhello,clean\n,hate\n", "row 3 has a label but no text"),
        ("text,label\nhello,clean\nhello,hate\n", "clean in row 2 and hate in row 3"),
        ("text,label\nhello,clean\nbye,clean\n", "only rows labelled clean"),
    ],
)
def test_a_fault_is_named_with_its_row(tmp_path, content, cause):
    with pytest.raises(HateblurError, match=cause):
        read(tmp_path, content)
