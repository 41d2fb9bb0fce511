import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from server_process import eventually

from hateblur import HateblurError
from hateblur_server import limits
from hateblur_server.context import context
from hateblur_server.hosts import site_name

PROFILE = "/v1/dashboard/profiles/default"
TEXT = "damn silly idiot vermin"


def test_defaults(client):
    settings = client.get("/v1/settings").json
    assert isinstance(settings.pop("revision"), int)
    assert settings == {
        "profile": "Default",
        "enabled": True,
        "paused_until": None,
        "level": "standard",
        "style": "blur",
        "hide_until_checked": False,
        "hide_when_away": False,
        "locked": False,
        "history": True,
        "sites": {},
    }


def test_the_stored_level_applies_unless_one_is_given(client, hidden):
    assert hidden(TEXT) == ["idiot", "vermin"]
    client.patch("/v1/settings", json={"level": "strict"})
    assert hidden(TEXT) == TEXT.split()
    assert hidden(TEXT, level="light") == ["vermin"]


def test_sliders_belong_to_their_level(parent, hidden):
    parent.patch(PROFILE, json={"thresholds": {"standard": {"offensive": 0.9}}})
    assert hidden(TEXT) == ["vermin"]
    assert hidden(TEXT, level="standard") == ["idiot", "vermin"]
    parent.patch(PROFILE, json={"level": "strict"})
    assert hidden(TEXT) == TEXT.split()
    parent.patch(PROFILE, json={"level": "standard"})
    assert hidden(TEXT) == ["vermin"]


def test_word_lists_are_tidied_and_apply_at_any_level(parent, hidden):
    reply = parent.patch(PROFILE, json={"always": ["Sprouts", " sprouts\r", "", "a  b"], "never": ["idiot"]})
    assert reply.json["settings"]["profiles"]["default"]["always"] == ["sprouts", "a b"]
    assert hidden("idiot sprouts") == hidden("idiot sprouts", level="strict") == ["sprouts"]


def test_the_longest_site_rule_wins(client, hidden):
    for host, rule in {"site.example": "off", "kids.site.example": "strict"}.items():
        client.patch("/v1/settings", json={"site": {"host": host, "rule": rule}})
    assert hidden(TEXT, site="www.site.example") == []
    assert hidden(TEXT, site="a.KIDS.site.example.") == TEXT.split()
    assert hidden(TEXT, site="othersite.example") == hidden(TEXT, site="") == ["idiot", "vermin"]
    reply = client.patch("/v1/settings", json={"site": {"host": "site.example", "rule": None}})
    assert reply.json["sites"] == {"kids.site.example": "strict"}


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" HTTPS://me:pw@Site.Example:8443/a?b#c ", "site.example"),
        ("*.site.example.", "site.example"),
        ("site.example/go?to=https://other.example", "site.example"),
        ("straße.example", "xn--strae-oqa.example"),
        ("cafe\u0301.example", "xn--caf-dma.example"),
        ("[::1]:80", "[::1]"),
        ("localhost", "localhost"),
    ],
)
def test_a_site_is_read_as_people_type_it(typed, name):
    assert site_name(typed) == site_name(name) == name


@pytest.mark.parametrize("typed", ["", "two words", "a.example, b.example", "<b>", "[", "a..b", "a" * 254])
def test_what_is_no_site_is_refused(typed):
    with pytest.raises(HateblurError, match="host name"):
        site_name(typed)


def test_a_refused_change_changes_nothing(client):
    before = client.get("/v1/settings").json
    assert (
        client.patch("/v1/settings", json={"level": "light", "site": {"host": "", "rule": "off"}}).status_code
        == 422
    )
    assert client.patch("/v1/settings", json={"hide_when_away": False}).status_code == 400
    assert client.get("/v1/settings").json == before


def test_a_pause_ends_by_itself(client):
    later = time.time() + 600
    assert client.patch("/v1/settings", json={"paused_until": later}).json["paused_until"] == later
    assert client.patch("/v1/settings", json={"paused_until": later - 601}).json["paused_until"] is None


def test_profiles_are_added_chosen_and_removed(parent, hidden):
    profiles = parent.post("/v1/dashboard/profiles", json={"name": " Child "}).json["settings"]["profiles"]
    child = list(profiles)[-1]
    assert parent.post("/v1/dashboard/profiles", json={"name": "child"}).status_code == 422
    parent.patch(f"/v1/dashboard/profiles/{child}", json={"level": "light"})
    assert hidden(TEXT) == ["idiot", "vermin"]
    assert parent.delete(PROFILE).status_code == 409
    assert parent.patch("/v1/dashboard/settings", json={"active": "nobody"}).status_code == 422
    parent.patch("/v1/dashboard/settings", json={"active": child})
    assert hidden(TEXT) == ["vermin"]
    assert list(parent.delete(PROFILE).json["settings"]["profiles"]) == [child]
    assert parent.get("/v1/settings").json["profile"] == "Child"


def test_a_preview_saves_nothing(parent, hidden):
    reply = parent.post(f"{PROFILE}/preview", json={"texts": ["silly"], "thresholds": {"offensive": 0.2}})
    assert reply.json["results"][0]["label"] == "offensive"
    assert hidden("silly") == []


def test_settings_export_and_import_without_the_pin(parent):
    parent.patch(
        PROFILE, json={"name": "Bé \ud800", "always": ["x"], "site": {"host": "a.example", "rule": "off"}}
    )
    parent.put("/v1/dashboard/pin", json={"pin": "2468"})
    parent.environ_base["HTTP_X_HATEBLUR_PIN"] = "2468"
    exported = parent.get("/v1/dashboard/settings")
    assert b"scrypt" not in exported.data
    parent.patch(PROFILE, json={"always": [], "level": "light"})
    for bad in (b"{}", exported.data[:-20], exported.data.replace(b'"format": 1', b'"format": 2')):
        assert parent.put("/v1/dashboard/settings", data=bad).status_code == 400
    from_notepad = b"\xef\xbb\xbf" + exported.data.replace(b"\n", b"\r\n")
    reply = parent.put("/v1/dashboard/settings", data=from_notepad).json
    assert (reply["settings"], reply["locked"]) == (exported.json, True)


def test_a_waiting_client_hears_of_a_change(app, client):
    revision = client.get("/v1/settings").json["revision"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(app.test_client().get, f"/v1/settings?after={revision}")
        eventually(lambda: context(app).waiters._room < limits.MAX_WAITERS)
        client.patch("/v1/settings", json={"style": "bar"})
        assert waiting.result().json["style"] == "bar"


def test_waiters_are_capped(app, client):
    revision = client.get("/v1/settings").json["revision"]
    with context(app).waiters.place(limits.MAX_WAITERS):
        assert client.get(f"/v1/settings?after={revision}").status_code == 503
        assert client.get(f"/v1/settings?after={revision - 1}").status_code == 200
        assert client.post("/v1/scan", json={"texts": ["a"]}).status_code == 200
