"""What a scan returns. Offsets are code points of the text as given, end exclusive."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from hateblur.normalise import Edit

Label = Literal["clean", "offensive", "hate"]
Category = Literal["hate", "offensive", "profanity", "custom"]
Range = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Span:
    """A part of the text to hide."""

    start: int
    end: int
    category: Category
    score: float

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end:
            raise ValueError(f"a span cannot run from {self.start} to {self.end}")


@dataclass(frozen=True, slots=True)
class Explanation:
    """How the text was read: what `explain` adds to a result."""

    normalised: str
    edits: tuple["Edit", ...]
    mwes: tuple[tuple[Range, ...], ...]
    cues: tuple[Range, ...]


@dataclass(frozen=True, slots=True)
class Result:
    """The verdict on one text."""

    label: Label
    scores: dict[str, float]
    spans: tuple[Span, ...] = ()
    explanation: Explanation | None = None

    def to_dict(self, offset: Callable[[int], int] = int) -> dict[str, Any]:
        """The result as JSON data. `offset` converts code points to the reader's units."""

        def place(start: int, end: int) -> dict[str, Any]:
            return {"start": offset(start), "end": offset(end)}

        fields: dict[str, Any] = {
            "label": self.label,
            "scores": self.scores,
            "spans": [place(s.start, s.end) | {"category": s.category, "score": s.score} for s in self.spans],
        }
        if why := self.explanation:
            fields["normalised"] = why.normalised
            fields["edits"] = [place(e.start, e.end) | {"replacement": e.replacement} for e in why.edits]
            fields["mwes"] = [{"parts": [place(*part) for part in mwe]} for mwe in why.mwes]
            fields["cues"] = [place(*cue) for cue in why.cues]
        return fields
