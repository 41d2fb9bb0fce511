"""Perspective's request and reply. Like Google's servers, we read null as a field left out."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct


class Message(Struct, rename="camel", omit_defaults=True):
    pass


class TextEntry(Message):
    text: str | None = None
    type: Literal["TEXT_TYPE_UNSPECIFIED", "PLAIN_TEXT"] | None = None


class AttributeParameters(Message):
    score_type: Literal["SCORE_TYPE_UNSPECIFIED", "PROBABILITY"] | None = None
    score_threshold: Annotated[float, Meta(ge=0, le=1)] | None = None


class AnalyzeCommentRequest(Message):
    comment: TextEntry | None = None
    requested_attributes: dict[str, AttributeParameters | None] | None = None
    span_annotations: bool | None = None
    languages: Annotated[list[Annotated[str, Meta(max_length=40)]], Meta(max_length=100)] | None = None
    client_token: str | None = None
    drop_unsupported_attributes: bool | None = None
    # Accepted and ignored: nothing is ever stored.
    do_not_store: bool | None = None
    session_id: str | None = None
    community_id: str | None = None
    context: dict[str, Any] | None = None


class Score(Message):
    value: float
    type: Literal["PROBABILITY"]


class SpanScore(Message):
    begin: int
    end: int
    score: Score


class AttributeScores(Message):
    summary_score: Score | None = None
    span_scores: list[SpanScore] = []


class AnalyzeCommentResponse(Message):
    languages: list[str]
    detected_languages: list[str]
    attribute_scores: dict[str, AttributeScores] = {}
    client_token: str | None = None
