import os
import secrets
import shutil
import socket
import sys
import tempfile
import time
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import psutil
import pytest

from hateblur.batch.cluster import PRIVATE, ShippedBundle, contents
from hateblur.bundle import Bundle

SCAN = [sys.executable, "-m", "hateblur", "scan"]
OPTIONS = ["posts.jsonl", "--explain", "--mask", "--level", "strict"]


def output_of(command, folder, **variables):
    for _ in range(4):  # Ray gives a node a fixed 30 seconds to start, which a busy machine can miss
        status = watched(command, folder, variables)
        if "timed out during startup" not in (errors := (folder / "stderr").read_text()):
            break
    assert status == 0, errors
    return (folder / "stdout").read_bytes()


def watched(command, folder, variables):
    """A command's exit status. It fails if any of its processes is seen to reach past loopback."""
    # Ray's sockets need a shorter path than pytest's folders have.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short:
        environment = os.environ | {"RAY_TMPDIR": short, "HATEBLUR_HOME": str(folder)} | variables
        with (folder / "stdout").open("w") as stdout, (folder / "stderr").open("w") as stderr:
            process = psutil.Popen(command, cwd=folder, env=environment, stdout=stdout, stderr=stderr)
        deadline = time.monotonic() + 600
        try:
            while process.poll() is None:
                assert time.monotonic() < deadline
                with suppress(psutil.Error):
                    for each in (process, *process.children(recursive=True)):
                        check_private(each)
                time.sleep(1)
        finally:
            with suppress(psutil.Error):
                for each in (*process.children(recursive=True), process):
                    each.kill()
    return process.returncode


def check_private(process):
    assert not any(word.endswith("dashboard.py") for word in process.cmdline()), "it would probe for clouds"
    for connection in process.net_connections():
        for host, _ in filter(None, (connection.laddr, connection.raddr)):
            assert ip_address(host.removeprefix("::ffff:")).is_loopback, (process.name(), connection)


@pytest.fixture(scope="module")
def posts(tmp_path_factory):
    """A folder with 100 posts, which is more than one dataset's worth, and one process's results."""
    folder = tmp_path_factory.mktemp("posts")
    texts = ["u r a stupid idiot", "Nice weather \\ud83d", "Un café, por favor", ""]
    lines = [f'{{"id": {n}, "text": "{"fatal" if n == 50 else texts[n % 4]}"}}\n' for n in range(100)]
    (folder / "posts.jsonl").write_text("".join(lines), "utf-8")
    expected = output_of([*SCAN, *OPTIONS], folder)
    assert len(expected.splitlines()) == 100
    return folder, expected


def test_two_nodes_give_one_processs_results_though_a_worker_is_killed(posts):
    folder, expected = posts
    harness = [sys.executable, Path(__file__).with_name("ray_harness.py"), *OPTIONS, "--output", "ray.jsonl"]
    output_of(harness, folder, **PRIVATE, RAY_AUTH_TOKEN=secrets.token_hex())
    assert (folder / "ray.jsonl").read_bytes() == expected
    assert len(list(folder.glob("marks/node-*"))) == 2
    assert (folder / "marks/killed").exists()


def test_a_local_ray_is_started_and_prints_nothing_among_the_results(posts):
    folder, expected = posts
    assert output_of([*SCAN, *OPTIONS, "--ray"], folder) == expected


def test_a_wrong_address_is_refused_and_the_output_left_alone(scan):
    Path("out.jsonl").write_text("earlier")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert (
            f"Cannot use Ray at {address}" in scan("-", "-o", "out.jsonl", "--ray", address, status=1).stderr
        )
    assert "HOST:PORT" in scan("-", "--ray", "posts.csv", status=1).stderr
    assert Path("out.jsonl").read_text() == "earlier"


def test_a_node_without_the_bundle_gets_a_copy_once(tmp_path, monkeypatch):
    monkeypatch.setenv("HATEBLUR_HOME", str(tmp_path / "home"))
    original = Bundle.open(shutil.copytree(Bundle.open().folder, tmp_path / "bundle"))
    deliveries = [contents(original)]
    shipped = ShippedBundle(original, deliveries.pop)
    assert shipped.folder_here() == original.folder
    shutil.rmtree(original.folder)
    for _ in range(2):
        assert Bundle.open(shipped.folder_here()).manifest == original.manifest
