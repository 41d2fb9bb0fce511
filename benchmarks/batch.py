"""Time `hateblur scan`, CSV to CSV, on a file and on one ten times as long, and watch its memory.

python benchmarks/batch.py [--rows 20000] [OPTION OF SCAN ...]
"""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil
from harness import HATEBLUR, cpu_name, cpu_seconds, memory_mb
from posts import posts

ABUSIVE = 0.05


def measure(rows: int, options: list[str], folder: Path) -> str:
    source, output = folder / "posts.csv", folder / "results.csv"
    with source.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(islice(posts(ABUSIVE), rows))])
    start, peak, cpu = time.perf_counter(), 0.0, 0.0
    with subprocess.Popen([*HATEBLUR, "scan", source, "--output", output, "--quiet", *options]) as scan:
        while scan.poll() is None:
            with suppress(psutil.Error):  # a process has just ended
                peak, cpu = max(peak, memory_mb(scan.pid)), max(cpu, cpu_seconds(scan.pid))
            time.sleep(0.1)
    seconds = time.perf_counter() - start
    if scan.returncode or output.read_bytes().count(b"\n") != rows + 1:
        sys.exit("The scan failed, or lost rows.")
    return f"| {rows:,} | {seconds:.1f} | {rows / seconds:,.0f} | {cpu / seconds:.1f} | {peak:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=20_000, help="of the shorter file")
    options, for_scan = parser.parse_known_args()
    print(f"{cpu_name()}\n")
    print("| Rows | Seconds | Rows a second | Cores busy | Peak memory, all processes (MB) |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for rows in (options.rows, 10 * options.rows):
            print(measure(rows, for_scan, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
