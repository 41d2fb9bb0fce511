import csv
import io
from datetime import date, timedelta

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from hateblur import Result
from hateblur.cells import unescape
from hateblur_server import history
from hateblur_server.corrections import Correction, Corrections


@pytest.fixture
def correct(client):
    return lambda text, verdict: client.post("/v1/corrections", json={"text": text, "verdict": verdict}).json


def test_fine_covers_exactly_that_text_and_can_be_undone(client, correct, hidden):
    before = client.get("/v1/settings").json["revision"]
    made = correct("idiot \ud800", "fine")
    assert made["revision"] != before
    assert (hidden("idiot \ud800"), hidden("you idiot")) == ([], ["idiot"])
    assert client.delete(f"/v1/corrections/{made['id']}").status_code == 200
    assert hidden("idiot \ud800") == ["idiot"]
    assert client.delete(f"/v1/corrections/{made['id']}").status_code == 404


@pytest.mark.parametrize(
    ("selection", "text", "parts"),
    [
        ("go Away", "Go\n  away, GO AWAY", ["Go\n  away", "GO AWAY"]),
        ("ass", "a class ass", ["ass"]),
        ("o awa", "go away", ["o awa"]),
        ("first line\nsecond line", "the second line", ["second line"]),
        ("(a.*", "b (a.* (ab", ["(a.*"]),
        ("STRASSE", "ß Straße", ["Straße"]),
        ("笨蛋", "你是笨蛋吗", ["笨蛋"]),
        ("an idiot here", "such an idiot here", ["an idiot here"]),
    ],
)
def test_hide_covers_the_selection_wherever_it_stands(correct, hidden, selection, text, parts):
    correct(selection, "hide")
    assert hidden(text) == parts


def test_the_later_correction_wins(correct, hidden):
    correct("sprouts", "hide")
    correct("idiot sprouts", "fine")
    assert (hidden("idiot sprouts"), hidden("sprouts")) == ([], ["sprouts"])
    correct("sprouts", "hide")
    assert hidden("idiot sprouts") == ["sprouts"]


@seed(1)
@given(st.text(), st.text(min_size=1).filter(str.strip), st.text())
def test_any_selection_is_covered_within_its_text(before, selection, after):
    text = f"{before} {selection} {after}"
    corrections = Corrections([Correction("id", selection, "hide", "offensive", 0)])
    (result,) = corrections.apply([text], [Result("clean", {})])
    covered = [place for span in result.spans for place in range(span.start, span.end)]
    assert covered == sorted(set(covered)) and covered[-1] < len(text)
    assert {n for n, c in enumerate(selection, len(before) + 1) if not c.isspace()} <= set(covered)


def test_corrections_have_a_limit(correct, parent, monkeypatch):
    monkeypatch.setattr("hateblur_server.store.MAX_CORRECTIONS", 1)
    assert correct("  ", "hide")["error"]["code"] == "not_accepted"
    correct("one", "hide")
    assert correct("two", "hide")["error"]["code"] == "too_many_corrections"
    assert [each["text"] for each in parent.get("/v1/dashboard/corrections").json["corrections"]] == ["one"]


def test_corrections_export_as_training_rows(correct, parent):
    correct("changed my mind", "hide")
    correct("changed my mind", "fine")
    correct('=SUM(1);"đồ"\r\nngu', "hide")
    parent.patch(f"/v1/dashboard/corrections/{correct('@them', 'hide')['id']}", json={"label": "hate"})
    exported = parent.get("/v1/dashboard/corrections.csv").data.decode("utf-8-sig")
    header, *rows = csv.reader(io.StringIO(exported, newline=""))
    assert header == ["text", "label"]
    assert not any(text.startswith(("=", "@")) for text, _ in rows)
    assert [(unescape(text), label) for text, label in rows] == [
        ("changed my mind", "clean"),
        ('=SUM(1);"đồ"\r\nngu', "offensive"),
        ("@them", "hate"),
    ]


def test_history_adds_up_by_day_site_and_category(store):
    today = date(2030, 3, 1)
    history.add(store, "old.example", {"hate": 9}, today - timedelta(7))
    history.add(store, "a.example", {"hate": 1}, today - timedelta(1))
    history.add(store, "b.example", {"hate": 2, "custom": 0}, today)
    history.add(store, "b.example", {"hate": 1, "offensive": 4}, today)
    week = history.read(store, 7, today)
    assert [day.counts for day in week.days] == [{}] * 5 + [{"hate": 1}, {"hate": 3, "offensive": 4}]
    assert [(site.name, sum(site.counts.values())) for site in week.sites] == [
        ("b.example", 7),
        ("a.example", 1),
    ]
    assert week.categories == {"hate": 4, "offensive": 4}
    history.add(store, "a.example", {"hate": 1}, today + timedelta(365))
    assert history.read(store, 30, today).categories == {}


def test_history_can_be_switched_off(parent):
    parent.patch("/v1/dashboard/settings", json={"history": False})
    assert parent.post("/v1/counts", json={"site": "a.example", "counts": {"hate": 1}}).status_code == 204
    assert parent.get("/v1/dashboard/history").json["sites"] == []


def test_no_text_or_address_reaches_the_disk_and_erasing_leaves_nothing(parent, correct, home):
    def on_disk():
        return b"".join(path.read_bytes() for path in home.iterdir())

    parent.post("/v1/scan", json={"texts": ["private idiot"], "site": "private.example"})
    parent.post("/v1/counts", json={"site": "https://visited.example/private?q", "counts": {"hate": 1}})
    correct("submitted", "hide")
    assert b"private" not in on_disk() and b"visited.example" in on_disk() and b"submitted" in on_disk()
    parent.delete("/v1/dashboard/history")
    parent.delete("/v1/dashboard/corrections")
    assert b"visited" not in on_disk() and b"submitted" not in on_disk()
