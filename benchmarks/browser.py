"""Time the extension in Chromium, with the real server, on the saved pages in PAGES and on a growing feed."""

import json
import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
from browser_harness import Chromium, Site
from harness import cpu_name, running_server
from playwright.sync_api import CDPSession, Page, Request, sync_playwright

INSULTS = ["You are a stupid idiot", "Shut up, you worthless moron", "You are a pathetic piece of trash"]
PROBE = f"const INSULTS = {json.dumps(INSULTS)};" + Path(__file__).with_name("browser_probe.js").read_text(
    "utf-8"
)
FEED = """<!doctype html><style>
    article { height: 80px; font: 14px sans-serif }
    p { margin: 0 }
</style>"""
PARAGRAPHS = "[...document.querySelectorAll('p')].map((p) => p.innerText.trim().slice(0, 280))"
QUIET_MS = 1000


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
    scans: list[Request] = []

    def note(request: Request) -> None:
        if request.url.endswith("/v1/scan"):
            scans.append(request)

    # Starting on the same site keeps the page in the process that is being profiled.
    page = browser.open(site.publish("<!doctype html>"))
    page.add_init_script(PROBE)
    session = browser.context.new_cdp_session(page)
    session.send("Profiler.enable")
    session.send("Profiler.start")
    browser.context.on("request", note)
    page.goto(site.publish(html), timeout=120_000)
    yield page, session
    page.evaluate("probe.waitUntilAllIsRead()")
    answered = -1
    while answered < len(scans):
        answered = len(scans)
        for scan in scans[-2:]:
            scan.response()
        page.wait_for_timeout(QUIET_MS)
    run.texts = sum(len((scan.post_data_json or {})["texts"]) for scan in scans)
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


def heap_mb(session: CDPSession) -> float:
    session.send("HeapProfiler.collectGarbage")
    return float(session.send("Runtime.getHeapUsage")["usedSize"] / 1e6)


def measure_feed(
    browser: Chromium, site: Site, posts: int, fillers: list[str]
) -> tuple[Run, dict[str, float]]:
    """Also gives the tab's JavaScript heap, which is nearly all the extension's, as the feed grows."""
    run, heap, step = Run(f"Feed of {posts:,} posts"), {}, posts // 5
    with measuring(browser, site, FEED, run) as (page, session):
        page.evaluate("(texts) => { window.fillers = texts }", fillers)
        for size in range(0, posts + 1, step):
            page.evaluate("(count) => probe.growFeed(count, fillers)", step if size else 0)
            heap[f"{size:,}"] = heap_mb(session)
    page.evaluate("document.body.replaceChildren()")
    page.evaluate("probe.waitUntilAllIsRead()")
    heap["All removed"] = heap_mb(session)
    page.close()
    return run, heap


def print_row(*cells: object) -> None:
    click.echo("| " + " | ".join(map(str, cells)) + " |")


def print_head(*titles: str) -> None:
    click.echo()
    print_row(*titles)
    click.echo("|---" * len(titles) + "|")


def print_run(run: Run) -> None:
    delays = (f"{p95(run.delays[kind]):.0f}" for kind in ("added", "scrolled"))
    blurs = "" if run.blurs is None else len(run.blurs)
    print_row(run.name, f"{run.texts:,}", *delays, f"{run.longest_task:.0f}", blurs)


def together(runs: list[Run]) -> Run:
    return Run(
        "All saved pages",
        {kind: [delay for run in runs for delay in run.delays[kind]] for kind in runs[0].delays},
        max(run.longest_task for run in runs),
        sum(run.texts for run in runs),
        [blur for run in runs for blur in run.blurs or []],
    )


@click.command(help=__doc__)
@click.argument("pages", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--posts", type=click.IntRange(100), default=5000, show_default=True, help="The feed's last size."
)
@click.option("--list-blurs", is_flag=True, help="Print each blurred text, to judge whether it is false.")
@click.option(
    "--model", type=click.Path(exists=True, path_type=Path), help="A bundle other than the default."
)
def main(pages: Path, posts: int, list_blurs: bool, model: Path | None) -> None:
    paths = sorted(pages.glob("*.html"))
    if not paths:
        raise click.ClickException(f"{pages} holds no .html files.")
    runs: list[Run] = []
    fillers: list[str] = []
    with (
        running_server(model) as server,
        sync_playwright() as driver,
        tempfile.TemporaryDirectory() as folder,
    ):
        if not all(result["spans"] for result in server.scan(INSULTS)):
            raise click.ClickException("This model does not hide the insults that would be timed.")
        browser, site = Chromium(driver, Path(folder), server.port), Site()
        click.echo(cpu_name())
        print_head(
            "Page",
            "Texts sent",
            "Added, p95 ms",
            "Scrolled to, p95 ms",
            "Our longest task, ms",
            "False blurs",
        )
        for path in paths:
            runs.append(measure_page(browser, site, path, fillers))
            print_run(runs[-1])
        print_run(together(runs))
        feed, heap = measure_feed(browser, site, posts, fillers or ["What a fine day for a walk."])
        print_run(feed)
        browser.context.close()
    print_head("Posts in the feed", *heap)
    print_row("JavaScript heap, MB", *(f"{size:.1f}" for size in heap.values()))
    delays = [delay for run in [*runs, feed] for kind in run.delays.values() for delay in kind]
    click.echo(f"\n{len(delays):,} insults timed, {delays.count(math.inf)} still shown after 5 s.")
    for run in runs if list_blurs else []:
        click.echo("\n".join([f"\n{run.name}:", *(f"  {text}" for text in run.blurs or [])]))


if __name__ == "__main__":
    main()
