"""The dashboard in Chromium. tests/browser/install.sh installs the browser and axe."""

import json
import os
import re
import shutil
import threading
from datetime import date
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

import hateblur_server
from hateblur_server import history
from hateblur_server.dashboard_token import dashboard_link

SOURCE = Path(hateblur_server.__file__).with_name("dashboard")
AXE = Path(__file__).parents[2] / "extension/node_modules/axe-core/axe.min.js"
PHRASES = {path.stem: json.loads(path.read_text()) for path in SOURCE.glob("locales/*.json")}
MARKUP = "<img src=x onerror=alert(1)>"

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("HATEBLUR_CHROMIUM") or shutil.which("chromium")
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=path, args=[offline])


@pytest.fixture
def address(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.05]).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


@pytest.fixture
def visit(browser, address, home):
    """Opens the dashboard in a new browser profile. Script errors and outside requests fail the test."""
    faults = []

    def open_page(url=None, **options):
        page = browser.new_page(**{"locale": "en-GB", **options})
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda request: address in request.url or faults.append(request.url))
        page.on(
            "dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else faults.append(dialog)
        )
        page.goto(url or dashboard_link(address, home))
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert faults == []


def tab(page, name):
    link = page.locator(f"nav a[href='#{name}']")
    expect(link).to_be_visible()  # a key pressed before the page has loaded goes nowhere
    link.press("Enter")
    expect(page.locator(f"#view-{name}")).to_be_visible()


def saved(page, act):
    with page.expect_response(lambda response: response.request.method in ("PATCH", "PUT", "DELETE")):
        act()


def violations(page):
    page.evaluate(f"window.axe || (() => {{ {AXE.read_text()} }})(); null")
    return page.evaluate("axe.run().then((r) => r.violations.map((v) => [v.id, v.nodes[0].html]))")


def test_every_language_has_every_phrase():
    def blanks(phrases):
        return {key: sorted(re.findall(r"\{\w+\}", text)) for key, text in phrases.items()}

    assert set(PHRASES) == {"en", "es", "fr", "it", "vi"}
    assert all(blanks(phrases) == blanks(PHRASES["en"]) for phrases in PHRASES.values())
    source = "".join(path.read_text() for pattern in ("*.js", "*.html") for path in SOURCE.glob(pattern))
    assert set(re.findall(r'(?:say\(|data-text=|data-label=)"([\w.]+)"', source)) <= set(PHRASES["en"])


def test_a_parent_sets_up_a_profile_by_keyboard(visit, client, hidden):
    page = visit()
    tab(page, "profiles")
    assert "token" not in page.url
    page.get_by_label("New profile’s name").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name=MARKUP, pressed=True)).to_be_visible()
    page.get_by_role("button", name="Use this profile").press("Enter")
    expect(page.get_by_role("button", name=f"{MARKUP} (in use)")).to_be_focused()

    page.get_by_label("Try a sentence of your own").fill(f"{MARKUP} 😀 silly")
    own = page.locator("#preview li", has_text=MARKUP)
    expect(own).to_contain_text("Shown")
    saved(page, lambda: page.get_by_role("slider", name="Insults and threats").press("End"))
    expect(own.locator("mark")).to_have_text("silly")

    page.get_by_label("Always hide").fill("sprouts, cabbage\n\n")
    page.keyboard.press("Tab")
    page.keyboard.type("idiot")
    expect(page.get_by_label("Always hide")).to_have_value("sprouts\ncabbage")
    expect(page.get_by_label("Never hide")).to_have_value("idiot")
    saved(page, lambda: page.keyboard.press("Tab"))
    assert hidden("silly idiot cabbage") == ["silly", "cabbage"]

    page.get_by_label("Site, such as").fill("no site")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Not saved")
    page.get_by_label("Site, such as").fill("https://Games.example/play")
    page.keyboard.press("Enter")
    expect(page.get_by_role("combobox", name="games.example")).to_have_value("strict")
    saved(page, lambda: page.get_by_label("while the server is away").press("Space"))
    in_force = client.get("/v1/settings").json
    assert (in_force["sites"], in_force["hide_when_away"]) == ({"games.example": "strict"}, True)


def test_the_pin_shuts_the_dashboard_and_lets_another_browser_in(visit, address):
    stranger = visit(address)
    expect(stranger.get_by_text("hateblur dashboard --port")).to_be_visible()
    assert violations(stranger) == []
    page = visit()
    tab(page, "lock")
    page.get_by_label("New PIN: ").fill("2468")
    page.get_by_label("The new PIN again").fill("2468")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Lock", exact=True).click()
    expect(page.get_by_text("The dashboard is locked")).to_be_visible()
    assert "2468" not in page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")
    assert violations(page) == []

    stranger.clock.install()
    stranger.reload()
    pin = stranger.get_by_label("PIN", exact=True)
    pin.fill("1111")
    pin.press("Enter")
    expect(stranger.get_by_role("status")).to_have_text("That PIN is wrong.")
    pin.fill("2468")
    pin.press("Enter")
    expect(stranger.get_by_role("heading", name="How much was hidden")).to_be_visible()
    stranger.clock.fast_forward("06:00")
    expect(stranger.get_by_text("The dashboard is locked")).to_be_visible()


def test_history_corrections_and_backup(visit, client, store, hidden):
    history.add(store, "forum.example", {"hate": 1200, "offensive": 34}, date.today())
    client.post("/v1/corrections", json={"text": MARKUP, "verdict": "hide"})
    client.patch("/v1/settings", json={"enabled": False})
    page = visit()
    expect(page.locator("#by-site li")).to_have_text(["forum.example1,234"])
    saved(page, page.get_by_role("button", name="Resume").click)
    assert client.get("/v1/settings").json["enabled"]
    page.get_by_role("button", name="Erase history").click()
    expect(page.get_by_text("Nothing was counted")).to_be_visible()

    tab(page, "corrections")
    expect(page.get_by_text(MARKUP)).to_be_visible()
    saved(page, lambda: page.get_by_label("Label for training").select_option("hate"))
    with page.expect_download() as export:
        page.get_by_role("button", name="Export as CSV").click()
    assert export.value.path().read_text("utf-8-sig").splitlines() == ["text,label", f'"{MARKUP}","hate"']
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.get_by_text("No corrections yet")).to_be_visible()

    tab(page, "lock")
    with page.expect_download() as export:
        page.get_by_role("button", name="Export settings").click()
    client.patch("/v1/settings", json={"level": "light"})
    saved(page, lambda: page.locator("#settings-file").set_input_files(export.value.path()))
    assert hidden("idiot") == ["idiot"]


@pytest.mark.parametrize(("locale", "scheme", "width"), [("fr-CA", "light", 1100), ("vi", "dark", 360)])
def test_every_tab_passes_axe_in_the_browsers_language(visit, client, store, locale, scheme, width):
    history.add(store, "forum.example", {"hate": 1, "custom": 2}, date.today())
    client.post("/v1/corrections", json={"text": "sprouts", "verdict": "hide"})
    client.patch("/v1/settings", json={"paused_until": 4e9, "site": {"host": "a.example", "rule": "off"}})
    page = visit(locale=locale, color_scheme=scheme, viewport={"width": width, "height": 800})
    filled = {
        "history": "#by-site li",
        "profiles": "#preview li",
        "corrections": "#corrections li",
        "lock": "#pin-state",
    }
    for name, last_drawn in filled.items():
        tab(page, name)
        expect(page.locator(last_drawn).first).to_be_visible()
        expect(page.locator("nav [aria-current]")).to_have_text(PHRASES[locale[:2]][f"tab.{name}"])
        assert violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.locator("#language").select_option("es")
    expect(page.get_by_role("link", name="Perfiles")).to_be_visible()


def test_another_origins_page_cannot_read_or_change_anything(visit, address, client):
    def blank(environ, start_response):
        start_response("200 OK", [("Content-Type", "text/html")])
        return [b"<title>elsewhere</title>"]

    elsewhere = make_server("127.0.0.1", 0, blank, threaded=True)
    threading.Thread(target=elsewhere.serve_forever, args=[0.05], daemon=True).start()
    page = visit().context.browser.new_page()
    page.goto(f"http://127.0.0.1:{elsewhere.port}")
    before = client.get("/v1/settings").json
    outcomes = page.evaluate(
        """(server) => Promise.allSettled([
            fetch(`${server}/v1/settings`),
            fetch(`${server}/v1/scan`, {method: "POST", body: '{"texts": ["a"]}'}),
            fetch(`${server}/v1/settings`, {method: "PATCH", body: '{"enabled": false}'}),
            fetch(`${server}/v1/corrections`, {method: "POST", body: '{"text": "a", "verdict": "fine"}'}),
        ]).then((all) => all.map((each) => each.status))""",
        address,
    )
    elsewhere.shutdown()
    assert outcomes == ["rejected"] * 4
    assert client.get("/v1/settings").json == before
