import json
import tracemalloc
from contextlib import ExitStack
from importlib.metadata import version

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from hateblur_server import limits
from hateblur_server.context import context
from hateblur_server.utf16 import utf16_offsets

ANY_TEXT = st.text(st.characters(codec=None) | st.sampled_from("😀\ud800\udc00a"))


def test_health(client):
    assert client.get("/v1/health").json == {
        "status": "ok",
        "version": version("hateblur"),
        "model": "double",
    }


def test_offsets_are_utf16_units_and_any_string_is_a_text(client):
    results = client.post("/v1/scan", json={"texts": ["😀 \ud800 idiot", "", "\x00"]}).json["results"]
    assert results[0] == {
        "label": "offensive",
        "scores": {"hate": 0.01, "offensive": 0.8},
        "spans": [{"start": 5, "end": 10, "category": "offensive", "score": 0.8}],
    }
    assert [result["label"] for result in results[1:]] == ["clean", "clean"]


@seed(1)
@given(ANY_TEXT)
def test_offsets_agree_with_the_encoder(text):
    units = utf16_offsets(text)
    for place in range(len(text) + 1):
        assert units(place) * 2 == len(text[:place].encode("utf-16-le", "surrogatepass"))


def test_explain_only_adds_fields(client):
    plain, explained = (
        client.post("/v1/scan", json={"texts": ["\udc00😀 idiot"], "explain": explain}).json["results"][0]
        for explain in (False, True)
    )
    added = {"normalised": "\udc00😀 idiot", "edits": [], "mwes": [], "cues": [{"start": 4, "end": 9}]}
    assert explained == plain | added


def test_no_texts_give_no_results(client):
    assert client.post("/v1/scan", data='\ufeff{"texts": [], "level": null}').json == {"results": []}


def test_the_largest_request_keeps_its_order_and_frees_its_place(client):
    texts = [" " * number + "idiot" + "," * (100_000 - 5 - number) for number in range(41)]
    for _ in range(3):
        reply = client.post("/v1/scan", json={"texts": texts, "site": "a.example"}).json
        assert [result["spans"][0]["start"] for result in reply["results"]] == list(range(41))
        assert reply["revision"] == client.get("/v1/settings").json["revision"]
    assert len(client.post("/v1/scan", json={"texts": ["a"] * 1000}).json["results"]) == 1000
    assert client.post("/v1/scan", json={"texts": ["😀" * 100_000]}).status_code == 200


def test_a_reply_that_nobody_reads_frees_its_place(client):
    for _ in range(limits.MAX_LARGE_REQUESTS + 1):
        with client.post("/v1/scan", json={"texts": ["a" * 100_000] * 2}) as reply:
            assert reply.status_code == 200


BAD_BODIES = {
    "empty": (b"", 400, "not valid JSON"),
    "cut short": (b'{"texts": ["a"', 400, "not valid JSON"),
    "bad bytes": (b'{"texts": ["\xff"]}', 400, "not UTF-8, at byte 12"),
    "no object": (b"[]", 400, "Expected `object`"),
    "no texts": (b"{}", 400, "`texts`"),
    "one string": (b'{"texts": "a"}', 400, "$.texts"),
    "a number": (b'{"texts": ["a", 1]}', 400, "$.texts[1]"),
    "NaN": (b'{"texts": [NaN]}', 400, "NaN"),
    "huge number": (b'{"texts": [' + b"9" * 50_000 + b"]}", 400, "digits"),
    "level": (b'{"texts": [], "level": "max"}', 400, "light, standard and strict"),
    "misspelt": (b'{"texts": [], "levle": "strict"}', 400, "levle"),
    "long name": (b'{"' + b"k" * 90_000 + b'": 1}', 400, "unknown field"),
    "surrogate name": (b'{"\\ud800": 1}', 400, "surrogate"),
    "many texts": (json.dumps({"texts": [""] * 1001}).encode(), 400, "1,000 texts"),
    "long text": (json.dumps({"texts": ["a" * 100_001]}).encode(), 400, "100,000 characters"),
    "deep": (b"[" * 100_000, 400, "nested too deeply"),
    "deeper": (b"[" * 4_000_000, 400, "nested too deeply"),
    "open string": (b'"' + b'\\"' * 1_000_000, 400, "not valid JSON"),
    "over 4 MB": (b" " * (limits.MAX_REQUEST_BYTES + 1), 413, "4 MB"),
}


@pytest.mark.parametrize(("body", "status", "cause"), BAD_BODIES.values(), ids=BAD_BODIES)
def test_a_bad_body_is_refused_with_its_cause(client, body, status, cause):
    reply = client.post("/v1/scan", data=body)
    assert reply.status_code == status
    assert cause in reply.json["error"]["message"]
    assert len(reply.data) < 500


def test_a_flood_of_small_values_is_refused_before_it_is_built(client):
    body = b'{"texts": [' + b"[]," * 1_390_000 + b"[]]}"
    tracemalloc.start()
    reply = client.post("/v1/scan", data=body)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "too many values" in reply.json["error"]["message"]
    assert peak < 5 * len(body)


@pytest.mark.parametrize(
    ("path", "status"), [("/v1/scan", 405), ("/nothing", 404), ("/dashboard/..%2fapp.py", 404)]
)
def test_routing_errors_are_json_too(client, path, status):
    reply = client.get(path)
    assert (reply.status_code, set(reply.json["error"])) == (status, {"code", "message"})


def test_a_full_queue_refuses_only_its_own_kind(app, client):
    small, large = {"texts": ["a"]}, {"texts": ["a" * 70_000]}
    for queue, room, refused, served in (
        (context(app).small, limits.MAX_SMALL_REQUESTS, small, large),
        (context(app).large, limits.LARGE_QUEUE_BYTES, large, small),
    ):
        with ExitStack() as full:
            full.enter_context(queue.place(room))
            reply = client.post("/v1/scan", json=refused)
            assert (reply.status_code, reply.headers["Retry-After"]) == (503, "1")
            assert client.post("/v1/scan", json=served).status_code == 200
        assert client.post("/v1/scan", json=refused).status_code == 200


def test_a_scan_reads_no_table(client, store):
    statements = []
    store._db.conn.set_trace_callback(statements.append)
    client.post("/v1/scan", json={"texts": ["a"] * 20})
    assert statements == ["PRAGMA data_version"]
