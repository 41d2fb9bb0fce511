"""Take the docs' screenshots of the extension and the dashboard, with the real server."""

import io
import random
import tempfile
from datetime import date, timedelta
from pathlib import Path

import click
from browser_harness import COVERED, Chromium, Site
from harness import Server, running_server
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from hateblur.results import Category
from hateblur_server import history
from hateblur_server.dashboard_token import dashboard_link
from hateblur_server.store import Store

DOCS = Path(__file__).parents[1] / "docs"
# A point on the mask of the mildest abusive post, which is the one to show revealed.
MILD_MASK = """() => {
    const post = document.querySelector("article:has(em)");
    const mask = [...CSS.highlights.get("hateblur-blur")].find((range) => post.contains(range.endContainer));
    const range = new Range();
    range.setStart(mask.startContainer, mask.startOffset);
    range.setEnd(mask.endContainer, mask.endOffset);
    const { x, y } = range.getClientRects()[0];
    return [x + 2, y + 4];
}"""
AROUND_CARD = """() => {
    const posts = [...document.querySelectorAll("article")].map((post) => post.getBoundingClientRect());
    return [posts[1].top - 7, posts[5].bottom + 7];
}"""


def _picture(page: Page, width: int, *, dark: bool = False) -> Image.Image:
    page.bring_to_front()
    page.emulate_media(color_scheme="dark" if dark else "light")
    page.set_viewport_size({"width": width, "height": 800})
    page.wait_for_timeout(700)
    return Image.open(io.BytesIO(page.locator("body").screenshot())).convert("RGB")


def _save(path: Path, *pictures: Image.Image) -> None:
    """Side by side, in 256 colours to keep the file small."""
    gap = 16
    size = (
        sum(picture.width + gap for picture in pictures) - gap,
        max(picture.height for picture in pictures),
    )
    sheet, left = Image.new("RGB", size, "#d5d8e0"), 0
    for picture in pictures:
        sheet.paste(picture, (left, 0))
        left += picture.width + gap
    sheet.quantize(dither=Image.Dither.NONE, method=Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
    click.echo(path)


def photograph_extension(browser: Chromium, site: Site, out: Path) -> Page:
    page = browser.open(site.publish((DOCS / "demo.html").read_bytes(), host="townsquare.example"))
    page.wait_for_function(f"({COVERED})(['blur']).length")
    _save(out / "demo.png", _picture(page, 760))
    popup = browser.open_popup(page)
    _save(out / "popup.png", _picture(popup, 340), _picture(popup, 340, dark=True))
    _save(out / "first-run.png", _picture(browser.open("welcome.html"), 680))

    options, styles = browser.open("options.html"), []
    for style in ("bar", "post", "blur"):
        options.locator(f"#style-{style}").check()
        styles.append(_picture(page, 380, dark=style == "post"))
    _save(out / "styles.png", *(picture.crop((0, 0, 380, 288)) for picture in styles[-1:] + styles[:-1]))

    _picture(page, 760, dark=True)
    page.mouse.click(*page.evaluate(MILD_MASK))
    page.get_by_role("dialog").wait_for()
    top, bottom = page.evaluate(AROUND_CARD)
    _save(out / "reveal.png", _picture(page, 760, dark=True).crop((0, top, 760, bottom)))
    return popup


def _invent_history(store: Store) -> None:
    dice = random.Random(1)
    most: dict[Category, int] = {"hate": 2, "offensive": 5, "profanity": 3, "custom": 1}
    for days_ago in range(30):
        for site, weight in {"chat.example": 3, "videos.example": 2, "news.example": 1}.items():
            counts = {category: dice.randint(0, weight * top) for category, top in most.items()}
            history.add(store, site, counts, date.today() - timedelta(days_ago))


def photograph_dashboard(browser: Chromium, server: Server, out: Path) -> None:
    store = Store(server.home)
    _invent_history(store)
    with store.edit() as state:
        profile = state.settings.profile
        profile.always, profile.never = ["four-eyes"], ["Scunthorpe", "headshot"]
        profile.sites = {"chat.example": "strict", "library.example": "off"}
    page = browser.open(dashboard_link(server.url, server.home))
    page.locator("#by-site li").first.wait_for()
    _save(out / "dashboard-history.png", _picture(page, 960, dark=True))
    page.get_by_role("link", name="Profiles").click()
    page.locator("#preview li").first.wait_for()
    _save(out / "dashboard-profiles.png", _picture(page, 960))


@click.command(help=__doc__)
@click.option(
    "--model", type=click.Path(exists=True, path_type=Path), help="A bundle other than the default."
)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=DOCS / "images")
@click.option("--port", default=8756, help="For the server that this starts. It shows in the pictures.")
def main(model: Path | None, out: Path, port: int) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder, Site() as site:
        with running_server(model, port) as server:
            browser = Chromium(playwright, Path(folder), port)
            popup = photograph_extension(browser, site, out)
            photograph_dashboard(browser, server, out)
        popup.get_by_text("hateblur serve").wait_for()
        _save(out / "server-away.png", _picture(popup, 340))
        browser.context.close()


if __name__ == "__main__":
    main()
