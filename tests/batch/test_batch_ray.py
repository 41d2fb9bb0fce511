import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from hateblur.batch.cluster import ShippedBundle, contents
from hateblur.bundle import Bundle

SCAN = [sys.executable, "-m", "hateblur", "scan"]
OPTIONS = ["posts.jsonl", "--explain", "--mask", "--level", "strict"]


def output_of(command, folder, **variables):
    # Ray's sockets need a shorter path than pytest's folders have.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short:
        environment = os.environ | {"RAY_TMPDIR": short, "HATEBLUR_HOME": str(folder)} | variables
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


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
    output_of(harness, folder, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")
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
