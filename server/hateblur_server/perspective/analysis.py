"""Score a comment on the attributes that we measure."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hateblur.policy import Policy
from hateblur_server.errors import Refusal
from hateblur_server.perspective.messages import (
    AnalyzeCommentRequest,
    AnalyzeCommentResponse,
    AttributeParameters,
    AttributeScores,
    Score,
    SpanScore,
)
from hateblur_server.utf16 import utf16_offsets

if TYPE_CHECKING:
    from hateblur import Scanner

ATTRIBUTES = ("TOXICITY", "IDENTITY_ATTACK", "PROFANITY")
LANGUAGES = ("en", "es", "it", "fr", "vi")
MAX_COMMENT_BYTES = 20 * 1024


def analyze(scanner: "Scanner", request: AnalyzeCommentRequest) -> AnalyzeCommentResponse:
    text = _comment(request)
    wanted = _supported_attributes(request)
    detected = [_detect_language(text)]
    languages = request.languages or detected

    # Without span annotations Perspective still gives one span, over the whole comment.
    places = (request.span_annotations and scanner.sentences(text)) or [(0, len(text))]
    texts = list(dict.fromkeys([text, *(text[start:end] for start, end in places)])) if wanted else []
    hint = _base_language(request.languages[0]) if request.languages else None
    scores = {
        each: {
            "TOXICITY": max(result.scores.values()),
            "IDENTITY_ATTACK": result.scores["hate"],
            "PROFANITY": float("PROFANITY" in wanted and bool(scanner.profanity(each))),
        }
        for each, result in zip(texts, scanner.scan(texts, policy=Policy(), lang=hint), strict=True)
    }

    units = utf16_offsets(text)
    attributes = {}
    for name, threshold in wanted.items():
        spans = [
            SpanScore(units(start), units(end), Score(value, "PROBABILITY"))
            for start, end in places
            if (value := scores[text[start:end]][name]) >= threshold
        ]
        summary = Score(scores[text][name], "PROBABILITY") if scores[text][name] >= threshold else None
        if summary or spans:
            attributes[name] = AttributeScores(summary, spans)
    return AnalyzeCommentResponse(languages, detected, attributes, request.client_token)


def _comment(request: AnalyzeCommentRequest) -> str:
    if not (request.comment and request.comment.text):
        raise Refusal(400, "COMMENT_EMPTY", "The comment has no text.")
    if (size := len(request.comment.text.encode(errors="surrogatepass"))) > MAX_COMMENT_BYTES:
        message = f"The comment is {size:,} bytes long; the limit is {MAX_COMMENT_BYTES:,}."
        raise Refusal(400, "COMMENT_TOO_LONG", message)
    return request.comment.text


def _supported_attributes(request: AnalyzeCommentRequest) -> dict[str, float]:
    """The attributes to score, each with the score below which it is left out."""
    if not request.requested_attributes:
        raise Refusal(400, "NO_REQUESTED_ATTRIBUTES", "requestedAttributes is missing or empty.")
    unknown = [name for name in request.requested_attributes if name not in ATTRIBUTES]
    foreign = [code for code in request.languages or () if _base_language(code) not in LANGUAGES]
    if unknown and not request.drop_unsupported_attributes:
        message = (
            f"hateblur does not measure {', '.join(unknown)[:200]}. It measures {', '.join(ATTRIBUTES)}."
        )
        raise Refusal(400, "UNKNOWN_ATTRIBUTE", message)
    if foreign and not request.drop_unsupported_attributes:
        message = f"hateblur does not support the language {foreign[0]}. It supports {', '.join(LANGUAGES)}."
        raise Refusal(400, "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE", message)
    return {
        name: (parameters or AttributeParameters()).score_threshold or 0
        for name, parameters in request.requested_attributes.items()
        if name in ATTRIBUTES and not foreign
    }


def _base_language(code: str) -> str:
    return re.split("[-_]", code.lower())[0]


def _detect_language(text: str) -> str:
    """The likeliest of our languages, or "und" for a text with nothing to go by."""
    from langdetect import LangDetectException

    detector = _detectors().create()
    detector.append(text)
    try:
        language: str = detector.detect()
    except LangDetectException:
        return "und"
    return language if language in LANGUAGES else "und"


@cache
def _detectors() -> Any:
    from langdetect.detector_factory import PROFILES_DIRECTORY, DetectorFactory

    # Only our five profiles: all 55 would take ten times the memory.
    factory = DetectorFactory()
    factory.set_seed(0)
    factory.load_json_profile([(Path(PROFILES_DIRECTORY) / code).read_text("utf-8") for code in LANGUAGES])
    return factory
