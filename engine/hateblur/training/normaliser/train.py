"""Writes the folder that `Normaliser.load` reads."""

import json
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np

from hateblur.normalise.language import LANGUAGES, OTHER
from hateblur.normalise.normaliser import DIACRITICS_FILE, LEXICON_FILE, REPLACEMENTS_FILE, Normaliser
from hateblur.training.normaliser.diacritics import build_diacritics
from hateblur.training.normaliser.evaluation import accent_score, correction_scores
from hateblur.training.normaliser.replacements import (
    count_corrections,
    is_safe,
    usual_corrections,
    written_abbreviations,
)
from hateblur.training.normaliser.sources import read_sources, words_of
from hateblur.training.normaliser.words import build_lexicon


def train_normaliser(
    data: Path,
    out: Path,
    *,
    seed: int,
    open_only: bool = False,
    extra_texts: Mapping[str, Sequence[str]] | None = None,
) -> dict[str, float]:
    """Learns from those `CORPORA` that `data` holds, and returns figures on held-out text."""
    sources = read_sources(data, open_only)
    tokenised = {code: [words_of(e.text) for e in examples] for code, examples in sources.texts.items()}
    swear_words = sources.swear_words | _own_swear_words()
    lexicon = build_lexicon(sources.texts, tokenised, extra_texts or {}, swear_words)
    replacements = {
        code: usual_corrections(count_corrections(sources.posts[code]), lexicon, code)
        for code in LANGUAGES[:OTHER]
    }
    teen_code = {w: full for w, full in sources.teen_code.items() if is_safe(w, full, lexicon)}
    plain = build_diacritics(tokenised.get("vi", [])[::4], {})
    replacements["vi"] = {
        w: c for w, c in (teen_code | replacements["vi"]).items() if not plain.is_syllable(w)
    }
    for code in replacements:
        replacements[code] |= written_abbreviations(code)
    diacritics = build_diacritics(tokenised.get("vi", []), replacements["vi"])

    out.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(out / LEXICON_FILE, allow_pickle=False, **lexicon.to_arrays())
    np.savez_compressed(out / DIACRITICS_FILE, allow_pickle=False, **diacritics.to_arrays())
    (out / REPLACEMENTS_FILE).write_text(json.dumps(replacements, ensure_ascii=False), "utf-8")

    normaliser = Normaliser.load(out)
    figures = {}
    for code, posts in sources.held_out_posts.items():
        figures[f"correction_f1_{code}"], figures[f"detection_f1_{code}"] = correction_scores(
            normaliser, posts
        )
    if sources.held_out_vietnamese:
        figures["accents_vi"] = accent_score(normaliser, sources.held_out_vietnamese)
    return figures


def _own_swear_words() -> set[str]:
    folder = Path(str(files("hateblur"))) / "profanity"
    rows = (row.strip() for path in folder.glob("*.txt") for row in path.read_text("utf-8").splitlines())
    return {row.lower() for row in rows if row.isalpha()}
