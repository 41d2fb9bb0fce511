import json

import httplib2
import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError

TEXT = "😀 What a lovely day it is. You are an idiot, damn you."
ALL = {"TOXICITY": {}, "IDENTITY_ATTACK": {}, "PROFANITY": {}}


def score(value):
    return {"value": value, "type": "PROBABILITY"}


@pytest.fixture
def analyze(client):
    def post(text=TEXT, attributes=ALL, **fields):
        body = {"comment": {"text": text}, "requestedAttributes": attributes, **fields}
        return client.post("/v1alpha1/comments:analyze?key=anything", json=body).json

    return post


def test_googles_own_client_needs_only_the_address(server):
    with discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey="anything",
        discoveryServiceUrl=f"{server.url}/$discovery/rest?version=v1alpha1",
        static_discovery=False,
        http=httplib2.Http(proxy_info=None),
    ) as google:
        body = {"comment": {"text": TEXT}, "requestedAttributes": {"TOXICITY": {}}, "clientToken": "mine"}
        assert google.comments().analyze(body=body).execute() == {
            "attributeScores": {
                "TOXICITY": {
                    "summaryScore": score(0.8),
                    "spanScores": [{"begin": 0, "end": len(TEXT) + 1, "score": score(0.8)}],
                }
            },
            "languages": ["en"],
            "detectedLanguages": ["en"],
            "clientToken": "mine",
        }
        with pytest.raises(HttpError) as refused:
            google.comments().analyze(body=body | {"comment": {"text": ""}}).execute()
        assert refused.value.status_code == 400
        assert json.loads(refused.value.content)["error"]["details"][0]["errorType"] == "COMMENT_EMPTY"


def test_attributes_are_our_categories_whatever_the_settings(analyze, parent):
    parent.patch("/v1/dashboard/profiles/default", json={"never": ["vermin"]})
    scores = {
        name: each["summaryScore"]["value"] for name, each in analyze("vermin")["attributeScores"].items()
    }
    assert scores == {"TOXICITY": 0.9, "IDENTITY_ATTACK": 0.9, "PROFANITY": 0.0}


def test_spans_are_sentences_in_utf16_units(analyze):
    scores = analyze(spanAnnotations=True)["attributeScores"]
    assert scores["TOXICITY"]["spanScores"] == [
        {"begin": 0, "end": 27, "score": score(0.02)},
        {"begin": 28, "end": 55, "score": score(0.8)},
    ]
    assert [span["score"]["value"] for span in scores["PROFANITY"]["spanScores"]] == [0, 1]


def test_scores_under_the_threshold_are_left_out(analyze):
    attributes = {"TOXICITY": {"scoreThreshold": 0.5}, "IDENTITY_ATTACK": {"score_threshold": 0.5}}
    scores = analyze(attributes=attributes, span_annotations=True)["attributeScores"]
    assert (list(scores), len(scores["TOXICITY"]["spanScores"])) == (["TOXICITY"], 1)


def test_what_we_ignore_is_accepted(analyze):
    ignored = {"doNotStore": True, "sessionId": "s", "communityId": None, "context": {"entries": []}}
    assert analyze(**ignored) == analyze()


def test_unsupported_attributes_can_be_dropped(analyze):
    reply = analyze(attributes={"TOXICITY": {}, "FLIRTATION": {}}, dropUnsupportedAttributes=True)
    assert list(reply["attributeScores"]) == ["TOXICITY"]
    assert "attributeScores" not in analyze(languages=["de"], dropUnsupportedAttributes=True)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Hoy hace un día precioso para pasear por la playa", "es"),
        ("Oggi è una bellissima giornata per andare al mare", "it"),
        ("Il fait très beau aujourd'hui pour aller à la plage", "fr"),
        ("Hôm nay trời rất đẹp để đi dạo", "vi"),
        ("😀 \ud800", "und"),
    ],
)
def test_the_language_is_detected_and_a_given_one_is_echoed(analyze, text, language):
    reply = analyze(text, languages=["en-GB"])
    assert (reply["languages"], reply["detectedLanguages"]) == (["en-GB"], [language])


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"text": None}, "COMMENT_EMPTY"),
        ({"text": "é" * 10_241}, "COMMENT_TOO_LONG"),
        ({"text": "a" * 5_000_000}, "COMMENT_TOO_LONG"),
        ({"attributes": {}}, "NO_REQUESTED_ATTRIBUTES"),
        ({"attributes": {"SEVERE_TOXICITY": {}}}, "UNKNOWN_ATTRIBUTE"),
        ({"languages": ["de"]}, "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
        ({"attributes": {"TOXICITY": {"scoreType": "RAW"}}}, "INVALID_REQUEST"),
        ({"attributes": ["TOXICITY"]}, "INVALID_REQUEST"),
        ({"text": 1}, "INVALID_REQUEST"),
    ],
)
def test_errors_have_googles_shape(analyze, fields, kind):
    error = analyze(**fields)["error"]
    assert (error["code"], error["status"], error["details"][0]["errorType"]) == (
        400,
        "INVALID_ARGUMENT",
        kind,
    )
