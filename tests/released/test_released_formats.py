"""What users stored with an earlier release must go on opening. Never write these fixtures again."""

import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
import torch

from hateblur import Scanner
from hateblur.bundle import Bundle
from hateblur.training.restore import restore
from hateblur_server import history
from hateblur_server.errors import Refusal
from hateblur_server.pin import PinLock
from hateblur_server.settings import Profile, Thresholds
from hateblur_server.store import Store

HERE = Path(__file__).parent


def test_a_bundle_of_format_1_gives_the_results_that_it_gave():
    texts = ["u r a clown in town", "that baker was a friend in town"]
    insult, kind = Scanner(HERE / "bundle-1").scan(texts, explain=True)
    assert (insult.label, kind.label) == ("offensive", "clean")
    assert insult.scores == pytest.approx({"hate": 0.12, "offensive": 0.99}, abs=0.02)
    assert insult.explanation.normalised == "you are a clown in town"


def test_a_bundle_of_format_1_loads_for_retraining():
    network = restore(Bundle.open(HERE / "bundle-1"))
    assert [depth for depth, _ in network(torch.tensor([[0, 9, 2]]))] == [1, 2]


def test_a_settings_database_of_version_1_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "hateblur.db")) as connection:
        connection.executescript((HERE / "settings-1.sql").read_text("utf-8"))
    store = Store(tmp_path)
    assert store.snapshot().state.settings.profile == Profile(
        name="Child",
        level="strict",
        thresholds={"strict": Thresholds(hate=0.3)},
        always=["spoilers"],
        never=["damn"],
        sites={"example.com": "off"},
        style="bar",
        hide_until_checked=True,
        hide_when_away=True,
    )
    assert b'"you glorp","offensive"' in store.snapshot().corrections.to_csv()
    assert history.read(store, 7, date(2027, 1, 4)).sites == [
        history.Tally("example.org", {"hate": 2, "offensive": 5})
    ]
    PinLock(store).check("2468")
    with pytest.raises(Refusal):
        PinLock(store).check("1357")
