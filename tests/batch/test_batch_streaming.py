"""Slow input, kills, full disks and large files."""

import json
import os
import signal
import subprocess
import threading
import tracemalloc
from pathlib import Path

import psutil
import pytest
from batch_stand_in import COMMAND, StandIn
from test_batch_outputs import rows_of

from hateblur import workers
from hateblur.batch import local, pipeline

resource = pytest.importorskip("resource")
OUTPUTS = ["out.jsonl", "out.csv", "out.parquet", "out.db"]


def write_posts(count):
    rows = (f"{n},post {n}{' idiot' * (n % 3 == 0)}{',stray' * (n == 10)}\n" for n in range(count))
    Path("posts.csv").write_text("id,text\n" + "".join(rows))


def contents(name):
    return Path(name).read_bytes() if name.endswith(".jsonl") else rows_of(name)


def watch_scans(monkeypatch):
    """The texts that this process scans from now on."""
    seen, original = [], StandIn.scan
    monkeypatch.setattr(
        StandIn, "scan", lambda self, texts, **k: seen.extend(texts) or original(self, texts, **k)
    )
    return seen


def killed(*arguments):
    done = subprocess.run([*COMMAND, *arguments], env=os.environ | {"KILL_AT": "post 601"})
    assert done.returncode == -signal.SIGKILL


def on_a_small_disk(size, *arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    done = subprocess.run([*COMMAND, *arguments], preexec_fn=limit, capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("options", "header", "line"),
    [
        ([], "", "{}\n"),
        (["--format", "jsonl"], "", '{{"text": "{}"}}\n'),
        (["-c", "text"], "id,text\n", "1,{}\n"),
    ],
)
def test_each_line_is_answered_before_the_next_arrives(options, header, line):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([*COMMAND, "-", *options], **pipes) as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        try:
            process.stdin.write(header)
            for text, label in (("hello", "clean"), ("idiot", "offensive"), ("vermin", "hate")):
                process.stdin.write(line.format(text))
                assert json.loads(process.stdout.readline())["label"] == label
        finally:
            watchdog.cancel()
    assert process.returncode == 0


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_killed_scan_resumes_without_scanning_twice(scan, monkeypatch, name):
    write_posts(1000)
    scan("posts.csv", "-o", "whole-" + name)
    killed("posts.csv", "-o", name)
    seen = watch_scans(monkeypatch)
    summary = scan("posts.csv", "-o", name).stderr
    assert contents(name) == contents("whole-" + name)
    assert len(seen) == 999 - 512
    assert all(part in summary for part in ("Scanned 999 rows", "after 512 rows", "Skipped 1 bad row."))
    assert not list(Path().glob("*.unfinished"))


@pytest.mark.parametrize(("name", "size"), [("out.jsonl", 20), ("out.jsonl", 50_001), ("out.csv", 50_001)])
def test_a_scan_resumes_after_a_full_disk(scan, name, size):
    write_posts(1000)
    scan("posts.csv", "-o", "whole-" + name)
    assert "again to resume" in on_a_small_disk(size, "posts.csv", "-o", name)
    scan("posts.csv", "-o", name)
    assert contents(name) == contents("whole-" + name)


@pytest.mark.parametrize("name", OUTPUTS[1:])
def test_a_disk_that_fills_at_the_very_end_costs_neither_old_nor_new_results(scan, name):
    write_posts(5)
    scan("posts.csv", "-o", name)
    earlier = contents(name)
    write_posts(513)  # 512 good rows, all saved before the kill
    with Path("posts.csv").open("a") as file:
        file.write("601,post 601\n")
    killed("posts.csv", "-o", name)
    write_posts(513)
    size = Path(name + ".unfinished/results.jsonl").stat().st_size
    assert "again to resume" in on_a_small_disk(min(size, 2000), "posts.csv", "-o", name)
    assert contents(name) == earlier
    assert "after 512 rows" in scan("posts.csv", "-o", name).stderr
    assert len(contents(name)) == 512


@pytest.mark.parametrize(
    "edit", [lambda text: text.replace("post 100\n", "vermin\n"), lambda text: text[:900]]
)
def test_an_input_edited_after_the_kill_gets_its_own_results(scan, edit):
    write_posts(1000)
    killed("posts.csv", "-o", "out.jsonl")
    Path("posts.csv").write_text(edit(Path("posts.csv").read_text()))
    scan("posts.csv", "-o", "out.jsonl")
    assert contents("out.jsonl") == scan("posts.csv").stdout_bytes


def test_other_settings_are_never_mixed_in(scan):
    write_posts(1000)
    killed("posts.csv", "-o", "out.jsonl")
    saved = contents("out.jsonl")
    assert "--restart" in scan("posts.csv", "-o", "out.jsonl", "--level", "light", status=1).stderr
    assert contents("out.jsonl") == saved
    scan("posts.csv", "-o", "out.jsonl", "--level", "light", "--restart")
    assert contents("out.jsonl") == scan("posts.csv", "--level", "light").stdout_bytes


def test_two_scans_cannot_share_an_output(scan):
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([*COMMAND, "-", "--format", "csv", "-o", "out.jsonl"], **pipes) as first:
        first.stdin.write("text\nfirst\n")
        assert "Scanning" in first.stderr.readline()
        assert "Another scan" in scan("-", "-o", "out.jsonl", stdin="second", status=1).stderr
        first.communicate()
    assert json.loads(contents("out.jsonl"))["input"] == {"text": "first"}


def test_a_long_input_moves_to_processes_with_the_same_results(scan, monkeypatch):
    write_posts(4000)
    alone = scan("posts.csv", "--cores", 1, "--explain").stdout
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    seen = watch_scans(monkeypatch)
    assert scan("posts.csv", "--explain").stdout == alone
    assert local.LONG_INPUT * pipeline.BATCH_ROWS <= len(seen) <= 3999 - 2 * pipeline.BATCH_ROWS


@pytest.mark.skipif(workers.usable_cores() < 2, reason="one core needs no processes")
class TestInProcesses:
    @pytest.fixture
    def paused(self, tmp_path):
        """A scan of a pipe, which has answered a long input and waits for more."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with psutil.Popen([*COMMAND, "-", "--quiet"], **pipes, start_new_session=True) as process:
            process.stdin.write(b"a post\n" * 4000)
            process.stdin.flush()
            assert [json.loads(process.stdout.readline())["row"] for _ in range(4000)] == [*range(1, 4001)]
            assert process.children()
            yield process

    def test_ctrl_c_ends_it_without_a_traceback(self, paused):
        os.killpg(paused.pid, signal.SIGINT)
        assert paused.stderr.read().strip() == b"Aborted!"

    def test_no_process_outlives_a_kill(self, paused):
        paused.kill()
        assert paused.communicate(timeout=60)[0] == b""  # the pipe closes with the last of them

    def test_a_killed_process_is_reported(self, scan):
        write_posts(4000)
        environment = os.environ | {"KILL_AT": "post 2102"}  # in the first batch that a helper gets
        done = subprocess.run(
            [*COMMAND, "posts.csv", "-o", "out.jsonl"], env=environment, capture_output=True
        )
        assert done.returncode == 1 and b"was killed" in done.stderr and b"Traceback" not in done.stderr
        assert "Resumed" in scan("posts.csv", "-o", "out.jsonl").stderr
        assert contents("out.jsonl") == scan("posts.csv", "--cores", 1).stdout_bytes


def test_memory_does_not_grow_with_the_file(scan, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH_ROWS", 8)
    monkeypatch.setattr(local, "MAX_PROCESSES", 2)

    def peak(count):
        Path("posts.csv").write_text("id,text\n" + f"1,{'word ' * 400}\n" * count)
        tracemalloc.start()
        try:
            scan("posts.csv", "-o", "out.db")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(200)  # pays for the imports
    assert peak(1_500) - peak(300) < 600_000  # the file grows by 2.4 MB
