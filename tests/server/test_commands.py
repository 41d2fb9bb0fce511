"""`hateblur serve` and `hateblur dashboard` as a user runs them, with the real bundle."""

import json
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest
from click.testing import CliRunner
from server_process import finish

from hateblur.bundle import DEFAULT_FOLDER, MANIFEST
from hateblur.cli import main
from hateblur_server import serving

SERVE = [sys.executable, "-m", "hateblur", "serve", "--port", "0"]


def only_error(*arguments):
    done = subprocess.run([*SERVE, *arguments], capture_output=True, text=True, timeout=60)
    assert (done.returncode > 0, done.stdout) == (True, "")
    (line,) = done.stderr.splitlines()
    return line


def test_serve_says_where_it_is_and_scans(home, default_scanner):
    link = CliRunner().invoke(main, ["dashboard", "--no-open"]).output.strip()
    address, token = link.split("/#token=")
    assert address == "http://127.0.0.1:8756"
    with subprocess.Popen(SERVE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            port = int(server.stdout.readline().rpartition(":")[2])
            with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:

                def ask(method, path, body=None):
                    connection.request(
                        method, path, body and json.dumps(body), {"X-Hateblur-Dashboard": token}
                    )
                    return finish(connection).json

                texts = ["The library opens at nine.", "You are a stupid idiot.", "", "\ud800 😀\x00"]
                results = ask("POST", "/v1/scan", {"texts": texts, "explain": True})["results"]
                expected = default_scanner.scan(texts, explain=True)
                assert results[:3] == [result.to_dict() for result in expected[:3]]
                assert set(ask("GET", "/v1/dashboard/overview")["thresholds"]["light"]) == {
                    "hate",
                    "offensive",
                }
                request = {
                    "comment": {"text": " ".join(texts)},
                    "requestedAttributes": {"TOXICITY": {}, "PROFANITY": {}},
                    "spanAnnotations": True,
                }
                scores = ask("POST", "/v1alpha1/comments:analyze", request)["attributeScores"]
                by_sentence = [span["score"]["value"] for span in scores["TOXICITY"]["spanScores"]]
                assert by_sentence[:2] == [max(result.scores.values()) for result in expected[:2]]
        finally:
            server.terminate()
        rest = server.stdout.read()
    assert server.returncode == 0
    assert "hateblur extension DIR" in rest and f"hateblur dashboard --port {port}" in rest
    assert token not in rest and "Traceback" not in rest


@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["scan", "-"]], ids=["serve", "scan"])
def test_onnx_runtimes_telemetry_is_off(tmp_path, monkeypatch, command):
    """When it is on, it first saves an identifier for the machine."""
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([sys.executable, "-m", "hateblur", *command], **pipes) as process:
        process.stdin.write("hello\n")
        loaded = process.stdout.readline()
        process.terminate()
    assert loaded and not list(tmp_path.rglob(".onnxruntime"))


def test_a_busy_port_gets_one_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert only_error("--port", str(port)).startswith(f"Error: Port {port} is in use.")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            lambda manifest: manifest["files"].update({"tokenizer.json": "0" * 64}),
            "tokenizer.json has the wrong",
        ),
        (lambda manifest: manifest.update(format=999), "newer format 999"),
        (lambda manifest: manifest["files"].update({"../outside": "0" * 64}), "../outside leaves its folder"),
    ],
    ids=["checksum", "format", "path"],
)
def test_a_bad_bundle_is_refused_by_name(tmp_path, change, cause):
    bundle = shutil.copytree(DEFAULT_FOLDER, tmp_path / "bundle")
    manifest = json.loads((bundle / MANIFEST).read_bytes())
    change(manifest)
    (bundle / MANIFEST).write_text(json.dumps(manifest))
    error = only_error("--model", bundle)
    assert str(bundle) in error and cause in error


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--host", "0.0.0.0"], "needs a token"),
        (["--host", ""], "needs a token"),
        (["--token", "short"], "16"),
    ],
)
def test_no_port_is_opened_without_a_good_token(monkeypatch, arguments, cause):
    monkeypatch.setattr(serving, "listen", lambda *_: pytest.fail("it listened"))
    result = CliRunner().invoke(main, ["serve", *arguments])
    assert (result.exit_code, cause in result.output) == (1, True)
