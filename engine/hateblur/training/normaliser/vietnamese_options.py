"""Text-to-text steps that a Vietnamese recipe may apply after normalising."""

from collections.abc import Collection
from pathlib import Path

from hateblur.training.corpora.reading import lines

_LONGEST_STOP_WORD = 4  # in syllables


def segment(text: str) -> str:
    """Joins the syllables of each word with underscores, as PhoBERT expects."""
    from pyvi import ViTokenizer

    return str(ViTokenizer.tokenize(text))


def read_stop_words(data: Path) -> frozenset[str]:
    return frozenset(
        line.strip().lower() for line in lines(data / "vi-stopwords" / "vietnamese-stopwords.txt")
    )


def drop_stop_words(text: str, stop_words: Collection[str]) -> str:
    """Drops the longest stop word at each place, in segmented text or plain."""
    words, kept, start = text.split(), [], 0
    while start < len(words):
        for end in range(min(start + _LONGEST_STOP_WORD, len(words)), start, -1):
            if " ".join(words[start:end]).replace("_", " ").lower() in stop_words:
                start = end
                break
        else:
            kept.append(words[start])
            start += 1
    return " ".join(kept)
