"""Time each feature through each interface, on small and large inputs.

    python benchmarks/interfaces.py DATA

DATA holds the corpora. Commands are timed whole, start-up included. It needs the `dev` extra and Chromium.
"""

import argparse
import csv
import html
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import texts as draw
from browser_harness import COVERED, Chromium, Site
from harness import HATEBLUR, cpu_name, running_server
from playwright.sync_api import sync_playwright

from hateblur import Scanner
from hateblur.training.corpora import read_corpus

INSULT = "You are a stupid idiot."
LONGEST = 100_000


def timed(work: Callable[[], object]) -> str:
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


def run(*arguments: object) -> None:
    subprocess.run([*HATEBLUR, *map(str, arguments)], check=True, capture_output=True)


def write_csv(path: Path, rows: Sequence[Sequence[str]]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def scan_command(scratch: Path, options: Sequence[str], texts: Sequence[str]) -> None:
    run("scan", write_csv(scratch / "texts.csv", [["text"], *zip(texts, strict=True)]), *options)


def open_page(browser: Chromium, site: Site, texts: Sequence[str]) -> None:
    """Until an insult at the top of the page is hidden."""
    paragraphs = "".join(f"<p>{html.escape(text)}</p>" for text in [INSULT, *texts])
    page = browser.open(site.publish(paragraphs))
    page.wait_for_function(f"({COVERED})(['blur']).length")
    page.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    data, rng = parser.parse_args().data, random.Random(1)
    inputs = {
        "One short text": ["Nobody asked for your opinion, clown."],
        "100,000 characters": [" ".join(draw.ordinary(data, None, 1500, rng))[:LONGEST]],
        "1,000 Vietnamese comments": draw.sample(data, ["vihsd"], 1000, rng),
        "1,000 tweets, half abusive": draw.feed(data, 1000, rng),
    }
    with tempfile.TemporaryDirectory() as folder, running_server() as server, sync_playwright() as playwright:
        scratch, scanner = Path(folder), Scanner()
        scanner.scan([INSULT])
        browser = Chromium(playwright, scratch, server.port)
        interfaces: dict[str, Callable[[Sequence[str]], object]] = {
            "Library": scanner.scan,
            "Library, `explain`": partial(scanner.scan, explain=True),
            "HTTP": server.scan,
            "HTTP, `explain`": partial(server.scan, explain=True),
            "Browser: open a page, first blur": partial(open_page, browser, Site()),
            "`scan`": partial(scan_command, scratch, []),
            "`scan --explain`": partial(scan_command, scratch, ["--explain"]),
            "`scan --ray`": partial(scan_command, scratch, ["--ray"]),
        }
        print(f"{cpu_name()}\n\n| Interface | {' | '.join(inputs)} |\n|{'---|' * (len(inputs) + 1)}")
        for name, scan in interfaces.items():
            cells = (timed(partial(scan, texts)) for texts in inputs.values())
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
        browser.context.close()

        rows = rng.sample(read_corpus("olid", data)["dev"], 100)
        labelled = write_csv(scratch / "rows.csv", [["text", "label"], *([e.text, e.label] for e in rows)])
        commands: dict[str, list[object]] = {
            "`--help`": ["--help"],
            "`extension`": ["extension", scratch / "written"],
            "`train --from default`, 100 rows": [
                *("train", "--from", "default"),
                *("--data", labelled, "--out", scratch / "run"),
            ],
            "`export` of that run": ["export", scratch / "run", "--out", scratch / "bundle"],
        }
        print("\n| Command | Time |\n|---|---|")
        for name, arguments in commands.items():
            print(f"| {name} | {timed(partial(run, *arguments))} |", flush=True)


if __name__ == "__main__":
    main()
