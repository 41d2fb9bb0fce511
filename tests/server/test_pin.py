from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from hateblur.cli import main
from hateblur_server.dashboard_token import dashboard_token
from hateblur_server.errors import Refusal
from hateblur_server.pin import PinLock
from hateblur_server.store import Store

PIN = "24680"
GUARDED = [
    ("PATCH", "/v1/settings", {"level": "light"}),
    ("PATCH", "/v1/settings", {"paused_until": 4e9}),
    ("POST", "/v1/reveal", None),
    ("POST", "/v1/corrections", {"text": "idiot", "verdict": "fine"}),
    ("GET", "/v1/dashboard/history", None),
    ("PUT", "/v1/dashboard/pin", {"pin": "0000"}),
    ("DELETE", "/v1/dashboard/pin", None),
]


@pytest.fixture
def locked(parent):
    assert parent.put("/v1/dashboard/pin", json={"pin": PIN}).json["locked"]


def outcome(lock, pin):
    try:
        return lock.check(pin)
    except Refusal as refusal:
        return refusal.retry_after or refusal.code


@pytest.mark.parametrize(("method", "path", "body"), GUARDED)
def test_the_server_enforces_the_pin(locked, parent, method, path, body):
    def attempt(**headers):
        return parent.open(path, method=method, json=body, headers=headers)

    before = parent.get("/v1/settings").json
    assert attempt().json["error"]["code"] == "pin_required"
    assert attempt(X_Hateblur_Pin="é").json["error"]["code"] == "wrong_pin"
    assert parent.get("/v1/settings").json == before
    assert attempt(X_Hateblur_Pin=PIN).status_code in (200, 204)


def test_filtering_needs_no_pin_but_undoing_a_correction_does(locked, client, hidden):
    assert hidden("idiot") == ["idiot"]
    assert client.post("/v1/counts", json={"site": "", "counts": {"hate": 1}}).status_code == 204
    assert client.delete("/v1/corrections/any").json["error"]["code"] == "pin_required"


def test_the_pin_is_stored_as_a_slow_hash(home):
    store = Store(home)
    PinLock(store).set("correct-horse")
    assert store.snapshot().state.pin_hash.startswith("scrypt:16384:8:5$")
    assert b"correct-horse" not in store.path.read_bytes()


def test_the_wait_doubles_survives_a_restart_and_holds_for_the_right_pin(locked, home):
    now = 1000

    def restarted():
        return PinLock(Store(home), lambda: now)

    lock = restarted()
    assert outcome(lock, PIN) is None
    assert [outcome(lock, "0") for _ in range(6)] == ["wrong_pin"] * 5 + [60]
    assert outcome(lock, PIN) == outcome(restarted(), PIN) == 60
    now += 60
    assert [outcome(lock, "0"), outcome(lock, PIN)] == ["wrong_pin", 120]
    now += 120
    assert [outcome(lock, PIN), outcome(lock, "0"), outcome(lock, "0")] == [None, "wrong_pin", "wrong_pin"]


def test_guesses_at_once_get_no_more_tries(locked, app):
    def guess(number):
        return app.test_client().post("/v1/reveal", headers={"X-Hateblur-Pin": str(number)})

    with ThreadPoolExecutor(12) as pool:
        replies = sorted(pool.map(guess, range(12)), key=lambda reply: reply.status_code)
    assert [reply.status_code for reply in replies] == [403] * 5 + [429] * 7
    assert replies[-1].json["error"]["code"] == "too_many_attempts"
    assert 0 < int(replies[-1].headers["Retry-After"]) <= 60


def test_an_old_pin_stops_working(locked, parent):
    old = {"X-Hateblur-Pin": PIN}
    parent.put("/v1/dashboard/pin", json={"pin": "13579"}, headers=old)
    assert parent.post("/v1/reveal", headers=old).status_code == 403


@pytest.mark.parametrize("pin", ["123", "12 34", "mậtmã", "1" * 65])
def test_a_pin_that_a_header_cannot_carry_is_not_set(parent, pin):
    assert parent.put("/v1/dashboard/pin", json={"pin": pin}).status_code == 400


def test_the_pin_signs_a_browser_in_but_not_an_extension(locked, client, home):
    pin = {"X-Hateblur-Pin": PIN}
    assert client.post("/v1/dashboard/sign-in").status_code == 403
    assert (
        client.post("/v1/dashboard/sign-in", headers=pin | {"Origin": "moz-extension://a"}).status_code == 403
    )
    assert client.post("/v1/dashboard/sign-in", headers=pin).json == {"token": dashboard_token(home)}


def test_reset_pin_reaches_a_running_server_and_leaves_word(locked, parent):
    assert "removed" in CliRunner().invoke(main, ["reset-pin"]).output
    overview = parent.get("/v1/dashboard/overview").json
    assert (overview["locked"], [notice["kind"] for notice in overview["notices"]]) == (False, ["pin_reset"])
    assert parent.delete("/v1/dashboard/notices").json["notices"] == []


def test_reset_pin_in_the_wrong_folder_says_so(home):
    result = CliRunner().invoke(main, ["reset-pin"])
    assert (result.exit_code, "HATEBLUR_HOME" in result.output, home.exists()) == (1, True, False)
