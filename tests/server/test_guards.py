import re

import pytest
from scanner_double import ScannerDouble

from hateblur import HateblurError
from hateblur_server import create_app

TOKEN = "a-token-for-these-tests"


def every_request(app):
    return [
        (method, re.sub("<.*?>", "main.js", rule.rule))
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD"}
    ]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://site.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "http://localhost.site.example"},
        {"Origin": "https://chrome-extension.example"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors", "Sec-Fetch-Dest": "script"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "navigate", "Sec-Fetch-Dest": "iframe"},
        {"Host": "rebound.example:8756", "Origin": "http://rebound.example:8756"},
        {"Host": "127.0.0.1.rebound.example"},
    ],
    ids=str,
)
def test_a_web_page_gets_nothing_even_with_the_token(app, parent, headers):
    for method, path in every_request(app):
        reply = parent.open(path, method=method, headers=headers)
        assert reply.status_code == 403, (method, path)
        assert "Access-Control-Allow-Origin" not in reply.headers


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "chrome-extension://abcdef"},
        {"Origin": "moz-extension://1234-5678"},
        {"Host": "127.0.0.1:8756", "Origin": "http://127.0.0.1:8756"},
        {"Host": "[::1]:8756"},
        {"Host": "LOCALHOST:8756"},
    ],
    ids=str,
)
def test_extensions_own_pages_and_programs_pass(client, headers):
    assert client.post("/v1/scan", json={"texts": []}, headers=headers).status_code == 200


def test_a_link_may_open_the_dashboard_but_no_frame_may_hold_it(client):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate", "Sec-Fetch-Dest": "document"}
    with client.get("/", headers=link) as page:
        assert page.status_code == 200
        assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "headers", [{}, {"X-Hateblur-Dashboard": "é"}, {"Origin": "http://localhost"}], ids=str
)
def test_the_dashboards_routes_need_its_token(app, client, headers):
    guarded = [(m, path) for m, path in every_request(app) if path.startswith("/v1/dash") and m != "OPTIONS"]
    assert len(guarded) > 15
    for method, path in guarded:
        reply = client.open(path, method=method, headers=headers)
        assert reply.json["error"]["code"] == "dashboard_token_required", (method, path)


def test_a_deleted_or_emptied_token_stops_working(parent, client, home):
    (home / "dashboard-token").write_text("")
    assert client.get("/v1/dashboard/history", headers={"X-Hateblur-Dashboard": ""}).status_code == 403
    assert parent.get("/v1/dashboard/history").status_code == 403


def test_the_data_folder_is_private(app, home):
    assert {path.name: path.stat().st_mode & 0o077 for path in (home, *home.iterdir())} == {
        "home": 0,
        "dashboard-token": 0,
        "hateblur.db": 0,
    }


def test_off_loopback_nothing_answers_without_the_token():
    with pytest.raises(HateblurError, match="needs a token"):
        create_app(ScannerDouble(), loopback=False)
    app = create_app(ScannerDouble(), token=TOKEN, loopback=False)
    client = app.test_client()
    for method, path in [*every_request(app), ("GET", "/nothing")]:
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Basic !!"}):
            assert client.open(path, method=method, headers=headers).status_code == 401, (method, path)
    bearer = {"Authorization": f"Bearer {TOKEN}", "Host": "family-pc:8756"}
    assert client.get("/v1/health", headers=bearer).status_code == 200
    assert client.get("/v1/health", auth=("anyone", TOKEN)).status_code == 200
    assert client.get(f"/$discovery/rest?key={TOKEN}").status_code == 200
    assert client.get("/v1/dashboard/history", headers=bearer).status_code == 403
    assert client.get("/").headers["WWW-Authenticate"].startswith("Basic")
