"""Time the extension in Chromium, with the real server, on the saved pages in PAGES and on a growing feed."""

import math
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
from browser_harness import Chromium, Site, free_port, real_server
from playwright.sync_api import CDPSession, Page, Request, sync_playwright

PROBE = Path(__file__).with_name("browser_probe.js")
FEED = (
    "<!doctype html><style>p { max-width: 700px; height: 72px; overflow: hidden; margin: 8px auto }</style>"
)
PARAGRAPHS = "[...document.querySelectorAll('p')].map((p) => p.innerText.trim().slice(0, 280))"
QUIET_SECONDS = 2


@dataclass
class Run:
    """What was measured on one page."""

    name: str
    delays: dict[str, list[float]] = field(default_factory=dict)
    longest_task: float = 0
    texts: int = 0
    blurs: list[str] | None = None


def p95(values: list[float]) -> float:
    return sorted(values)[math.ceil(0.95 * len(values)) - 1] if values else math.nan


def longest_task(profile: dict[str, Any]) -> float:
    """The longest unbroken stretch of samples inside the extension's scripts, in ms.

    That includes the style work they force and garbage collection that interrupts them.
    """
    nodes = {node["id"]: node for node in profile["nodes"]}
    stack = [id_ for id_, node in nodes.items() if node["callFrame"]["url"].startswith("chrome-extension:")]
    if not stack:
        raise click.ClickException("The profile holds no sample of the extension: it did not run.")
    ours = set()
    while stack:
        ours.add(id_ := stack.pop())
        stack += [child for child in nodes[id_].get("children", []) if child not in ours]
    longest = stretch = 0
    for id_, microseconds in zip(profile["samples"], profile["timeDeltas"][1:], strict=False):
        collecting = nodes[id_]["callFrame"]["functionName"] == "(garbage collector)"
        stretch = stretch + microseconds if id_ in ours or (stretch and collecting) else 0
        longest = max(longest, stretch)
    return longest / 1000


@contextmanager
def measuring(
    browser: Chromium, site: Site, html: str | bytes, run: Run
) -> Iterator[tuple[Page, CDPSession]]:
    """Load a page, and fill in `run` once the extension has checked all of it."""
    last_scan = time.monotonic()

    def note(request: Request) -> None:
        nonlocal last_scan
        if request.url.endswith("/v1/scan"):
            last_scan = time.monotonic()
            run.texts += len((request.post_data_json or {})["texts"])

    # Starting on the same site keeps the page in the process that is being profiled.
    page = browser.open(site.publish("<!doctype html>"))
    page.add_init_script(path=PROBE)
    session = browser.context.new_cdp_session(page)
    session.send("Profiler.enable")
    session.send("Profiler.start")
    browser.context.on("request", note)
    page.goto(site.publish(html), timeout=120_000)
    yield page, session
    while time.monotonic() - last_scan < QUIET_SECONDS:
        page.wait_for_timeout(500)
    browser.context.remove_listener("request", note)
    run.longest_task = longest_task(session.send("Profiler.stop")["profile"])
    run.delays = page.evaluate("probe.delays")


def measure_page(browser: Chromium, site: Site, path: Path, fillers: list[str]) -> Run:
    run = Run(path.stem)
    with measuring(browser, site, path.read_bytes(), run) as (page, _):
        page.evaluate("probe.jumpThroughPage(10)")
    run.blurs = page.evaluate("probe.blurs()")
    fillers += [text for text in page.evaluate(PARAGRAPHS) if len(text) > 20]
    page.close()
    return run


def measure_feed(
    browser: Chromium, site: Site, posts: int, fillers: list[str]
) -> tuple[Run, dict[int, float]]:
    """Also gives the tab's JavaScript heap in MB, which is nearly all the extension's, as the feed grows."""
    run, heap, step = Run(f"feed of {posts:,} posts"), {}, posts // 5
    with measuring(browser, site, FEED, run) as (page, session):
        page.evaluate("(texts) => { window.fillers = texts }", fillers)
        for size in range(0, posts + 1, step):
            page.evaluate("(count) => probe.growFeed(count, fillers)", step if size else 0)
            session.send("HeapProfiler.collectGarbage")
            heap[size] = session.send("Runtime.getHeapUsage")["usedSize"] / 1e6
    page.close()
    return run, heap


def print_row(run: Run) -> None:
    added, scrolled = (p95(run.delays[kind]) for kind in ("added", "scrolled"))
    blurs = "" if run.blurs is None else len(run.blurs)
    click.echo(
        f"| {run.name} | {run.texts:,} | {added:.0f} | {scrolled:.0f} | {run.longest_task:.0f} | {blurs} |"
    )


@click.command(help=__doc__)
@click.argument("pages", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--posts", type=click.IntRange(100), default=5000, show_default=True, help="The feed's last size."
)
@click.option("--list-blurs", is_flag=True, help="Print each blurred text, to judge which are false.")
@click.option(
    "--model", type=click.Path(exists=True, path_type=Path), help="A bundle other than the default."
)
def main(pages: Path, posts: int, list_blurs: bool, model: Path | None) -> None:
    paths = sorted(pages.glob("*.html"))
    if not paths:
        raise click.ClickException(f"{pages} holds no .html files.")
    port = free_port()
    runs: list[Run] = []
    fillers: list[str] = []
    with real_server(port, model), sync_playwright() as driver, tempfile.TemporaryDirectory() as folder:
        browser, site = Chromium(driver, Path(folder), port), Site()
        click.echo(
            "| Page | Texts sent | Added, p95 ms | Scrolled to, p95 ms | Our longest task, ms | Blurs |"
        )
        click.echo("|---|---|---|---|---|---|")
        for path in paths:
            runs.append(measure_page(browser, site, path, fillers))
            print_row(runs[-1])
        feed, heap = measure_feed(browser, site, posts, fillers or ["What a fine day for a walk."])
        print_row(feed)
        browser.context.close()
    for name, group in (("the saved pages", runs), ("the feed", [feed])):
        delays = [delay for run in group for kind in run.delays.values() for delay in kind]
        click.echo(
            f"\nTime to hide on {name}: p95 {p95(delays):.0f} ms over {len(delays)} insults, "
            f"{delays.count(math.inf)} never hidden"
        )
    click.echo(
        "\nJavaScript heap: " + ", ".join(f"{mb:.1f} MB at {size:,} posts" for size, mb in heap.items())
    )
    for run in runs if list_blurs else []:
        click.echo("\n".join([f"\n{run.name}:", *(f"  {text}" for text in run.blurs or [])]))


if __name__ == "__main__":
    main()
