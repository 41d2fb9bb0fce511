"""Revealing, correcting and settings, as they act on an open page."""

import time
from itertools import pairwise

from playwright.sync_api import expect
from werkzeug.wrappers import Response

from .tabs import eventually

ABUSE = "Abuse: this seems to be an insult or a threat."


def test_a_click_reveals_and_gives_the_reason_without_following_the_link(tab):
    tab.show("""<meta http-equiv=Content-Security-Policy content="default-src 'none'">
        <p>You <a href=#gone>idiot</a>.</p><p><b>Elsewhere</b>, idiots.</p>""")
    tab.expect_hidden("idiot", "idiots")
    tab.run(
        "document.querySelector('a').dispatchEvent(new MouseEvent('click', { clientX: 50, clientY: 20 }))"
    )
    tab.run("location.hash = ''")
    tab.click("b")
    assert tab.hidden() == ["idiot", "idiots"]
    tab.click("a")
    tab.expect_hidden("idiots")
    assert ABUSE in tab.card()
    assert tab.run("return location.hash") == ""
    tab.press_card_button("Hide again")
    tab.expect_hidden("idiot", "idiots")
    assert tab.run("return document.querySelector('hateblur-card')") is None


def test_a_click_on_something_above_hidden_text_is_left_alone(chrome_tab):
    chrome_tab.show("""<p style="position:fixed;inset:0;margin:0;font-size:200px">idiot</p>
        <button style="position:fixed;top:90px;left:90px" onclick="this.remove()">Menu</button>""")
    chrome_tab.expect_hidden("idiot")
    chrome_tab.click("button")
    assert chrome_tab.run("return document.querySelector('button')") is None


def test_the_keyboard_reveals_corrects_and_undoes(tab, backend):
    tab.show("<p>first idiot</p><p style='margin-top:200vh'>second idiots</p>")
    tab.expect_hidden("idiot", "idiots")
    tab.press("Alt+Shift+U")
    tab.expect_hidden("idiots")
    for key in ("Tab", "Tab", "Enter"):
        tab.press(key)
    eventually(lambda: "Undo" in tab.card())
    assert [(made.text, made.verdict) for made in backend.corrections()] == [("first idiot", "fine")]
    for key in ("Tab", "Enter"):
        tab.press(key)
    tab.expect_hidden("idiot", "idiots")
    assert not backend.corrections()
    for left in (["idiots"], []):
        tab.press("Alt+Shift+U")
        tab.expect_hidden(*left)
    assert tab.run("return scrollY") > 0
    tab.press("Escape")
    assert tab.card() == ""


def test_this_is_fine_applies_wherever_the_text_stands(tab):
    tab.show("<p><b>The Idiot, or idiot</b></p><p><i>idiot</i></p><p>idiot</p>")
    tab.expect_hidden("idiot", "idiot", "idiot")
    tab.click("i")
    tab.press_card_button("This is fine")
    tab.expect_hidden("idiot")


def test_hide_this_takes_whole_words_and_can_be_undone(tab, backend):
    tab.show("<p id=first>the soggy biscuit</p><p>a soggy biscuit again</p>")
    eventually(lambda: len(backend.texts), 2)
    tab.run("getSelection().setBaseAndExtent(first.firstChild, 6, first.firstChild, 13)")
    tab.press("Alt+Shift+H")
    tab.expect_hidden("soggy biscuit", "soggy biscuit")
    tab.press_card_button("Undo")
    tab.expect_hidden()


def test_copying_leaves_hidden_text_out(chrome_tab):
    chrome_tab.show("<p>What a piece <i>of</i> trash you are</p><textarea id=pad></textarea>")
    chrome_tab.expect_hidden("piece ", "of", " trash")
    for keys in ("Control+a", "Control+c", "Tab", "Control+v"):
        chrome_tab.press(keys)
    assert chrome_tab.run("return pad.value.trim()") == "What a ███ you are"


def test_the_whole_post_style_covers_its_text_and_pictures(tab, backend):
    tab.show("""<article><h3>Sam</h3><p>You idiot</p><canvas id=picture></canvas></article>
        <article><h3>Kim</h3><p>Hello</p></article>""")
    tab.expect_hidden("idiot")
    backend.change(style="post")
    eventually(lambda: set(tab.hidden()), {"Sam", "You idiot"})
    assert tab.run("return getComputedStyle(picture).filter") == "contrast(0)"
    tab.click("canvas")
    tab.expect_hidden()
    assert tab.run("return getComputedStyle(picture).filter") == "none"


def test_a_pause_ends_by_itself(chrome_tab, backend):
    chrome_tab.show("<p>idiot</p>")
    chrome_tab.expect_hidden("idiot")
    backend.change(paused_until=time.time() + 900)
    chrome_tab.expect_hidden()
    backend.change(paused_until=time.time() + 1)
    chrome_tab.expect_hidden("idiot")


def test_masks_come_back_when_a_page_clears_all_highlights(tab):
    tab.show("<p>idiot</p>")
    tab.expect_hidden("idiot")
    tab.run("CSS.highlights.clear()")
    tab.expect_hidden("idiot")


def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(chrome_tab, backend):
    backend.scan_fault = Response(status=503, headers={"Retry-After": "3"})
    chrome_tab.show("<p>idiot</p>")
    eventually(lambda: len(backend.scans), 1)
    backend.scan_fault = None
    chrome_tab.show("<p>idiots on the next page</p>")
    chrome_tab.expect_hidden("idiots")
    # A lower bound, which a slow machine cannot break.
    assert [later - earlier > 2.9 for earlier, later in pairwise(backend.scan_times)] == [True]


def test_history_gets_each_hidden_text_once_and_only_the_host(chrome_tab, backend):
    def counted():
        return {site["name"]: site["counts"].get("offensive") for site in backend.history()["sites"]}

    chrome_tab.goto(chrome_tab.site.publish("<p>idiot</p><p>idiots</p>", host="counted.example"))
    eventually(lambda: counted().get("counted.example"), 2)
    backend.change(level="strict")
    eventually(lambda: len(backend.texts), 4)
    chrome_tab.run("document.body.append('piece of trash')")
    eventually(lambda: counted()["counted.example"], 3)
    assert {scan["site"] for scan in backend.scans} == {"counted.example"}


def test_with_a_pin_revealing_asks_in_a_window_of_its_own(chrome_tab, backend):
    backend.pin.set("2468")
    chrome_tab.show("<p><b>idiot</b></p>")
    chrome_tab.expect_hidden("idiot")
    chrome_tab.click("b")
    window = chrome_tab.browser.wait_for_page("unlock.html")
    expect(window.get_by_text(ABUSE)).to_be_visible()
    window.get_by_label("Enter the PIN").fill("1111")
    window.keyboard.press("Enter")
    expect(window.get_by_text("That is not the PIN.")).to_be_visible()
    assert chrome_tab.hidden() == ["idiot"]
    window.keyboard.type("2468")
    with window.expect_event("close"):
        window.keyboard.down("Enter")
    chrome_tab.expect_hidden()


def test_a_locked_profile_keeps_text_hidden_while_the_server_is_away(tab, backend):
    backend.pin.set("2468")
    backend.change(hide_when_away=True)
    tab.expect_in_step(backend)
    tab.show("<p><b>idiot</b></p><p>checked</p>")
    tab.expect_hidden("idiot")
    backend.go_away()
    eventually(lambda: tab.icon()[0], "!")
    tab.click("b")
    eventually(lambda: "server, which is not running" in tab.card())
    assert (tab.hidden(), tab.veiled()) == (["idiot"], "")
    tab.show("<p>unchecked</p>")
    eventually(tab.veiled, "unchecked")
    backend.away = False
    eventually(tab.veiled, "")
