import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from hateblur import HateblurError
from hateblur_server import database
from hateblur_server.errors import Refusal
from hateblur_server.store import Store

PRELUDE = """
import os, sys
from hateblur.home import data_home
from hateblur_server.store import Store
store = Store(data_home())
"""


def python(code, *arguments):
    return subprocess.Popen([sys.executable, "-c", PRELUDE + code, *arguments])


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def saved(home):
    """A closed file whose level is strict."""
    store = Store(home)
    with store.edit() as state:
        state.settings.profile.level = "strict"
    store.add_correction("kept", "hide", "hate")
    store._db.close()
    return store.path


def test_a_kill_in_mid_write_loses_nothing(saved, home):
    before = saved.read_bytes()
    writer = python(
        "store._db.execute('PRAGMA cache_size = 1')\n"
        "with store.transaction() as db:\n"
        "    db.execute('UPDATE state SET value = zeroblob(200000)')\n"
        "    os.kill(os.getpid(), 9)"
    )
    assert writer.wait() == -signal.SIGKILL
    assert saved.read_bytes() != before, "the half-made change should have reached the file"
    state = Store(home).snapshot().state
    assert (state.settings.profile.level, state.notices) == ("strict", [])


def test_two_writers_from_the_first_start_lose_no_change(home):
    code = (
        "for number in range(25):\n"
        "    with store.edit() as state:\n"
        "        state.settings.profile.always.append(f'{sys.argv[1]}{number}')"
    )
    assert [writer.wait() for writer in [python(code, "a"), python(code, "b")]] == [0, 0]
    assert len(Store(home).snapshot().state.settings.profile.always) == 50


DAMAGE = {
    "no database": lambda path: path.write_bytes(b"not a database" * 100),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:6000]),
    "a page zeroed": lambda path: path.write_bytes(
        (old := path.read_bytes())[:4096] + bytes(4096) + old[8192:]
    ),
    "bad JSON": lambda path: run_sql(path, "UPDATE state SET value = '{' WHERE key = 'settings'"),
    "bad level": lambda path: run_sql(path, "UPDATE state SET value = replace(value, 'strict', 'strixt')"),
    "bad bytes": lambda path: path.write_bytes(path.read_bytes().replace(b"strict", b"str\xffct")),
    "bad verdict": lambda path: path.write_bytes(path.read_bytes().replace(b"hidehate", b"hi\xffehate")),
    "a row lost": lambda path: run_sql(path, "DELETE FROM state WHERE key = 'pin_hash'"),
    "a table lost": lambda path: run_sql(path, "DROP TABLE counts"),
    "a column lost": lambda path: run_sql(path, "ALTER TABLE corrections RENAME label TO other"),
    "not ours": lambda path: run_sql(path, "PRAGMA user_version = 0"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_file_is_set_aside_and_reported(saved, home, caplog, damage):
    damage(saved)
    damaged = saved.read_bytes()
    (notice,) = Store(home).snapshot().state.notices
    (kept,) = home.glob("*damaged*")
    assert (notice.file, kept.read_bytes()) == (str(kept), damaged)
    assert kept.name in caplog.text
    assert Store(home).snapshot().state.notices == [notice]


def test_one_damaged_file_never_replaces_another(home):
    home.mkdir()
    for content in (b"first" * 100, b"second" * 100):
        (home / database.FILE_NAME).write_bytes(content)
        Store(home)._db.close()
    assert sorted(path.read_bytes()[:5] for path in home.glob("*damaged*")) == [b"first", b"secon"]


def test_damage_while_running_keeps_what_was_in_force(saved, home):
    store = Store(home)
    saved.write_bytes(b"not a database" * 100)
    assert store.snapshot().state.settings.profile.level == "strict"
    with pytest.raises(Refusal, match="set aside"):
        store.add_correction("new", "fine", "clean")
    reopened = Store(home).snapshot()
    assert reopened.state.settings.profile.level == "strict"
    assert [each.text for each in reopened.corrections.items] == ["kept"]


def test_a_full_disk_is_not_damage(saved, home):
    store = Store(home)
    store._db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(Refusal, match="full"):
        store.add_correction("x" * 100_000, "fine", "clean")
    assert len(store.snapshot().corrections.items) == 1
    assert not list(home.glob("*damaged*"))


def test_a_newer_schema_is_refused_and_left_alone(saved, home):
    run_sql(saved, "PRAGMA user_version = 99")
    before = saved.read_bytes()
    with pytest.raises(HateblurError, match="newer hateblur"):
        Store(home)
    assert saved.read_bytes() == before


def test_a_migration_runs_once_and_whole_or_not_at_all(saved, home, monkeypatch):
    def add_table(db):
        db.create_table("later", {"id": int})

    def fail(db):
        raise KeyboardInterrupt

    released = database.MIGRATIONS
    monkeypatch.setattr(database, "MIGRATIONS", [*released, add_table, fail])
    with pytest.raises(KeyboardInterrupt):
        Store(home)
    assert run_sql(saved, "PRAGMA user_version") == [(len(released),)]
    monkeypatch.setattr(database, "MIGRATIONS", [*released, add_table])
    for _ in range(2):
        assert Store(home).snapshot().state.settings.profile.level == "strict"
    assert run_sql(saved, "PRAGMA user_version") == [(len(released) + 1,)]
