"""Files as people save them."""

import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hateblur import HateblurError
from hateblur.batch import BadRow, open_table
from hateblur.batch.inputs import lines
from hateblur.batch.inputs.text_column import text_column

ROWS = [("Hello, café", "clean"), ("an idiot; really", "offensive")]
SAME_TABLE = {
    "plain.csv": 'text,label\n"Hello, café",clean\nan idiot; really,offensive\n',
    "semicolons.csv": 'Text;LABEL\r\nHello, café;clean\r\n"an idiot; really";offensive',
    "pipes.csv": "text|label\rHello, café|clean\ran idiot; really|offensive\r",
    "declared.csv": "sep=^\ntext^label\nHello, café^clean\nan idiot; really^offensive\n",
    "spaced.csv": 'label, text\nclean, "Hello, café"\noffensive, an idiot; really\n',
    "title.csv": 'Posts, May\n\ntext,label\n"Hello, café",clean\n\nan idiot; really,offensive\n\n',
    "padded.csv": "Text;;\nSaved:;2024;\n;;\ntext;label;\n"
    'Hello, café;clean;\n;;\n"an idiot; really";offensive;\n',
    "index.csv": ',text,label\n0,"Hello, café",clean\n1,an idiot; really,offensive\n',
    "joined.csv": '\ufefftext,label\n"Hello, café",clean\n\ufefftext,label\nan idiot; really,offensive\n',
    "excel.txt": " text \tlabel\r\nHello, café\tclean\r\nan idiot; really\toffensive\r\n",
    "cases.jsonl": '{"text":"Hello, café","label":"clean"}\n\n'
    '{"Text":"an idiot; really","Label":"offensive"}',
    "array.json": '[\n {"text":"Hello, café",\n"label":"clean"},'
    '{"text":"an idiot; really","label":"offensive"}]',
}


@pytest.fixture
def read(tmp_path):
    """Each row's number and text, or its number and problem."""

    def run(content, name="posts.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        with open_table(tmp_path / name, **options) as table:
            column = text_column(table)
            return [
                (row.number, row.problem if isinstance(row, BadRow) else row.get(column)) for row in table
            ]

    return run


@pytest.mark.parametrize("name", SAME_TABLE)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_every_way_of_saving_a_table_reads_the_same(tmp_path, name, encoding):
    content = SAME_TABLE[name] if encoding == "utf-8" else SAME_TABLE[name].replace("\ufeff", "")
    (tmp_path / name).write_bytes(content.encode(encoding))
    with open_table(tmp_path / name, ["text", "label"]) as table:
        text, label = table.column("text"), table.column("label")
        assert [(row.get(text), row.get(label)) for row in table] == ROWS


@pytest.mark.parametrize(
    "text", ["è", "Ñ", "¿Qué?", "niño", "perché", "città", "où ça", "œuf 5 €", "it’s", "tôi là"]
)
def test_accents_in_a_short_windows_file(read, text):
    assert read(text.encode("cp1252"), "post.txt") == [(1, text)]
    assert read(f"text\r\n{text}\r\n".encode("cp1252")) == [(2, text)]


def test_the_first_accent_may_come_late(read):
    assert read(b"plain words\n" * 30_000 + b"caf\xe9\n", "posts.txt")[-1] == (30_001, "café")


def test_a_damaged_row_does_not_spoil_the_accents_of_the_rest(read):
    first, bad, last = read("café\n".encode() + b"\xff\xfe\n" + "Tiếng Việt".encode(), "posts.txt")
    assert (first, last) == ((1, "café"), (3, "Tiếng Việt"))
    assert "not utf-8" in bad[1]


def test_another_encoding_can_be_named(read):
    assert read("привет".encode("cp1251"), "posts.txt", encoding="cp1251") == [(1, "привет")]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    (tmp_path / "posts.csv").write_text('Title\n\nid,text\n1,"two\nlines"\n\n2,b\n')
    with open_table(tmp_path / "posts.csv") as table:
        assert [row.place for row in table] == ["row 4", "row 6 (line 7)"]


@pytest.mark.parametrize(
    "bad", ['2,"never closed', "2,one,too many", '2,"a" "b', "2," + "x" * 1_200_000], ids=len
)
def test_a_bad_row_costs_no_other(read, bad):
    rows = read(f'id,text\n1,a\n{bad}\n3,c\n4,"d, e"\n')
    assert [rows[0], *rows[2:]] == [(2, "a"), (4, "c"), (5, "d, e")]
    assert rows[1][0] == 3 and rows[1][1].startswith(("has", "is longer"))


@pytest.mark.parametrize(
    "bad", ['{"text": ', "42", "[" * 50_000, '{"a":' * 70 + "1" + "}" * 70, "9" * 5000], ids=len
)
def test_a_bad_json_line_costs_no_other(read, bad):
    first, (number, problem), last = read(f'{{"text":"a"}}\n{bad}\n"c"\n', "posts.jsonl")
    assert (first, number, last) == ((1, "a"), 2, (3, "c"))
    assert problem.startswith(("is ", "has "))


def test_quotes_in_unquoted_tsv_are_text(read):
    texts = ['"Hi" she said', '"open', "plain", 'shut"']
    assert [text for _, text in read("id\ttext\n" + "".join(f"1\t{t}\n" for t in texts), "a.tsv")] == texts


def test_a_lone_column_keeps_its_commas(read):
    assert read("text\nwell, yes\nno, never\n") == [(2, "well, yes"), (3, "no, never")]


@pytest.mark.parametrize(
    "content",
    [
        "id,Comment_Text\n1,{}",
        "id,Bình luận\n1,{}",
        "comment_id,feedback\n1,{}",
        "post,comments,body\n7,12,{}",
        "who,type,feedback\nann,comment,{}",
        "Comments\nid,feedback\n1,{}",
        "feedback\n{}",
        "Report,May\nid,comment\n1,{}",
        "Report,May\n\nwho,comment\nann,{}",
    ],
)
def test_the_text_column_is_found_when_plain(read, content):
    assert [text for _, text in read(content.format("this is the text"))] == ["this is the text"]


def test_a_cell_that_looks_like_a_name_costs_no_row_above_it(read):
    texts = ["this came far too late for us", "message", "it was all very good indeed"]
    assert [text for _, text in read("who,feedback\n" + "".join(f"ann,{t}\n" for t in texts))] == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("question,answer\nhow are you now,I am very well", "'question', 'answer'"),
        ("title,body,comment\na,b,c", "'title', 'body', 'comment'"),
        ("1,you are an idiot\n2,have a good day", "--no-header"),
        ("you are an idiot\nhave a good day", "--no-header"),
        ("what a stupid comment\nhave a good day", "--no-header"),
        (gzip.compress(b"text\nhello"), "not text"),
    ],
)
def test_what_is_not_plain_is_refused_with_its_cause(read, content, message):
    with pytest.raises(HateblurError, match=message):
        read(content)


def test_a_page_gives_the_blocks_that_a_reader_sees(read):
    page = """<title>Café</title><style>p {}</style><script>"<p>no"</script><![odd[ x ]]>
        <p>you <b>id</b>iot&nbsp;&amp; co<br>again<!-- no --><p><img alt="a cat"><ul><li>one<li>two"""
    assert [text for _, text in read(page, "a.html")] == [
        "Café",
        "you idiot & co again",
        "a cat",
        "one",
        "two",
    ]


def test_a_document_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(lines, "MAX_DOCUMENT_BYTES", 10)
    with pytest.raises(HateblurError, match="the limit for a page"):
        read("<p>a long page</p>", "a.html")


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.text('ab é,;|"\r\n', max_size=12), min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_wrote_comes_back(tmp_path_factory, texts, separator):
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(content.getvalue().encode())
    with open_table(path) as table:
        assert [(row.number, row.get("text")) for row in table] == list(enumerate(texts, 2))
