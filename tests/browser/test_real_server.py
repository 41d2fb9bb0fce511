"""The whole product: the extension, `hateblur serve` and the bundled model."""

from pathlib import Path

from browser_harness import Chromium, free_port
from harness import running_server

from .tabs import ChromiumTab, eventually

DEMO = Path(__file__).parents[2] / "docs" / "demo.html"
HIDDEN_POSTS = """return [...document.querySelectorAll("article")].map((post) =>
    [...(CSS.highlights.get("hateblur-blur") ?? [])].some((range) => post.contains(range.startContainer)))"""


def test_10_abuse_is_hidden_but_not_names_jargon_or_defence(driver, site, tmp_path):
    port = free_port()
    browser = Chromium(driver, tmp_path, port)
    try:
        tab = ChromiumTab(browser, site)
        tab.goto(site.publish(DEMO.read_bytes()))
        eventually(lambda: tab.icon()[0], "!")
        # The last post is abusive, so once it is hidden every post has had its verdict.
        abusive = tab.run(
            "return [...document.querySelectorAll('article')].map((post) => 'abusive' in post.dataset)"
        )
        assert abusive[-1]
        with running_server(port=port):
            eventually(lambda: tab.run(HIDDEN_POSTS), abusive)
        eventually(lambda: tab.icon()[0], "!")
        assert tab.run(HIDDEN_POSTS) == abusive
    finally:
        browser.context.close()
