"""The conventions that training and serving share for a model's inputs and outputs."""

from collections.abc import Sequence

SPECIAL_TOKENS = ("<s>", "<pad>", "</s>", "<unk>")
START, PAD, END, UNKNOWN = range(4)

LANGUAGES = ("en", "es", "it", "fr", "vi")
VERDICTS = ("hate", "offensive", "threat")  # one logit each for a passage
TOKEN_LABELS = ("attack", "cue")  # one logit each for a token


def framed(ids: Sequence[int]) -> list[int]:
    return [START, *ids, END]
