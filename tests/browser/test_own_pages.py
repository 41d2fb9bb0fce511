"""The popup, the options and the first-run page."""

import json
import re

import pytest
from browser_harness import Chromium
from playwright.sync_api import expect

from hateblur_server.extension import SOURCE

from .backend import Backend
from .tabs import eventually

LANGUAGES = ["en", "es", "fr", "it", "vi"]


def messages(language):
    entries = json.loads((SOURCE / "_locales" / language / "messages.json").read_text(encoding="utf-8"))
    return {name: entry["message"] for name, entry in entries.items()}


def test_the_popup_changes_open_tabs_by_keyboard_alone(chrome_tab, backend):
    chrome_tab.goto(chrome_tab.site.publish("<p>damn</p><p>idiot</p><p>vermin</p>", host="www.forum.example"))
    popup = chrome_tab.browser.open_popup(chrome_tab.page)
    expect(popup.get_by_text("Hidden on this page: 2")).to_be_visible()
    expect(popup.get_by_text("Hate 1")).to_be_visible()
    usual, strict = ["idiot", "vermin"], ["damn", "idiot", "vermin"]
    for keys, state, hidden in [
        ("Tab Space", "Switched off", []),
        ("Space", "Filtering this page", usual),
        ("Tab ArrowDown", "Filtering this page", strict),
        ("Tab ArrowDown", "Off on this site", []),
        ("ArrowDown", "Filtering this page", ["vermin"]),
        ("Tab Enter", "Paused", []),
        ("Enter", "Filtering this page", ["vermin"]),
    ]:
        for key in keys.split():
            popup.keyboard.press(key)
        expect(popup.get_by_role("status")).to_have_text(state)
        chrome_tab.expect_hidden(*hidden)
    assert backend.store.snapshot().state.settings.profile.sites == {"forum.example": "light"}


def test_a_change_refused_for_want_of_the_pin_is_put_back(chrome_tab, backend):
    backend.pin.set("2468")
    chrome_tab.show("<p>idiot</p>")
    popup = chrome_tab.browser.open_popup(chrome_tab.page)
    expect(popup.get_by_text("Changes need the PIN.")).to_be_visible()
    popup.get_by_role("switch").click()
    popup.get_by_role("button", name="Cancel").click()
    expect(popup.get_by_role("switch")).to_be_checked()
    chrome_tab.expect_hidden("idiot")


def test_the_first_run_page_waits_for_the_server_and_then_shows_a_live_example(tab, backend):
    backend.go_away()
    tab.goto("welcome.html")
    eventually(lambda: "hateblur serve" in tab.run("return document.body.innerText"))
    backend.away = False
    tab.expect_hidden("idiot")
    tab.run("typed.value = '<b>piece of trash</b>'; typed.dispatchEvent(new Event('input'))")
    tab.expect_hidden("piece of trash")
    assert tab.run("return example.childElementCount") == 0


def test_the_dashboard_is_left_unfiltered(tab, backend):
    tab.goto(f"http://localhost:{backend.port}/")
    tab.run("document.body.append('idiot')")
    eventually(tab.icon, ("", "hateblur: The dashboard is not filtered"))
    assert (tab.hidden(), backend.texts) == ([], [])


def test_another_server_needs_its_token_and_the_pin_of_this_one(chrome_tab, backend, tmp_path, request):
    other = Backend(tmp_path, token="a-long-enough-token")
    request.addfinalizer(other.server.shutdown)
    options = chrome_tab.browser.open("options.html")
    request.addfinalizer(lambda: chrome_tab.browser.inside.evaluate("chrome.storage.local.remove('address')"))

    def save(address, token=""):
        options.get_by_label("Address").fill(address)
        options.get_by_label("Token").fill(token)
        options.keyboard.press("Enter")

    for address, problem in [
        ("not an address", "not a web address"),
        (f"127.0.0.1:{chrome_tab.site.server_port}", "No hateblur server answers"),
        (f"127.0.0.1:{other.port}", "refused the token"),
    ]:
        save(address)
        expect(options.get_by_role("alert")).to_contain_text(problem)
    backend.pin.set("2468")
    save(f" HTTP://127.0.0.1:{other.port}/ ", "a-long-enough-token")
    options.get_by_role("textbox", name="Enter the PIN").fill("2468")
    options.keyboard.press("Enter")
    expect(options.get_by_text("Saved", exact=True)).to_be_visible()
    chrome_tab.show("<p>idiot</p>")
    chrome_tab.expect_hidden("idiot")
    assert (other.texts, backend.texts) == (["idiot"], [])
    other.change(style="bar")
    eventually(lambda: chrome_tab.hidden(["bar"]), ["idiot"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_screen_passes_axe_and_loads_only_its_own_files(chrome_tab, backend, node_modules, scheme):
    browser, axe = chrome_tab.browser, (node_modules / "axe-core" / "axe.min.js").read_text(encoding="utf-8")

    def expect_accessible(page, part="document"):
        page.evaluate(axe)
        found = f"axe.run({part}, {{ preload: false }}).then((report) => report.violations)"
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in page.evaluate(found)] == []

    chrome_tab.page.emulate_media(color_scheme=scheme)
    chrome_tab.show("<p><b>idiot</b></p>")
    chrome_tab.expect_hidden("idiot")
    chrome_tab.click("b")
    eventually(lambda: "This is fine" in chrome_tab.card())
    expect_accessible(chrome_tab.page, "'hateblur-card'")

    popup = f"popup.html?tab={browser.tab_id(chrome_tab.page)}"
    page, requested = browser.context.new_page(), []
    page.emulate_media(color_scheme=scheme)
    page.on("request", lambda request: requested.append(request.url))
    for address, ready in [
        ("welcome.html", "Abuse: "),
        ("options.html", "Connected"),
        ("unlock.html", "Enter the PIN"),
        (popup, "Pause for"),
    ]:
        page.goto(f"{browser.origin}/ui/{address}")
        expect(page.get_by_text(ready)).to_be_visible()
        expect_accessible(page)
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (background == "rgb(255, 255, 255)") == (scheme == "light")
    backend.go_away()
    expect(page.get_by_text("hateblur serve")).to_be_visible()
    expect_accessible(page)
    assert requested
    assert all(address.startswith(browser.origin) for address in requested)


def test_every_language_has_every_message():
    def placeholders(language):
        return {name: re.findall(r"\$\d", text) for name, text in messages(language).items() if text}

    assert sorted(folder.name for folder in (SOURCE / "_locales").iterdir()) == LANGUAGES
    assert all(placeholders(language) == placeholders("en") for language in LANGUAGES)
    code = "".join(
        path.read_text(encoding="utf-8") for kind in ("js", "html") for path in SOURCE.rglob(f"*.{kind}")
    )
    assert set(re.findall(r'(?:say=|say\(|getMessage\()"(\w+)"', code)) <= set(messages("en"))


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_the_popup_follows_the_browsers_language_and_fits(driver, backend, site, tmp_path, language):
    browser = Chromium(driver, tmp_path, backend.port, language=language)
    try:
        popup = browser.open_popup(browser.open(site.publish("<p>idiot</p>")))
        expect(popup.get_by_role("status")).to_have_text(messages(language)["state_on"])
        expect(popup.locator("html")).to_have_attribute("lang", language)
        backend.pin.set("2468")
        expect(popup.get_by_text(messages(language)["locked"])).to_be_visible()
        backend.go_away()
        expect(popup.get_by_text("hateblur serve")).to_be_visible()
        width, height = popup.evaluate("[document.body.scrollWidth, document.body.scrollHeight]")
        assert width <= 340
        assert height <= 600, "browsers give a popup no more"
    finally:
        browser.context.close()
