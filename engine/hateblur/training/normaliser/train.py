"""Writes the folder that `Normaliser.load` reads."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np

from hateblur.normalise import normaliser as stored
from hateblur.normalise.hashed import HashedTable
from hateblur.normalise.language import LANGUAGES, VI
from hateblur.normalise.lexicon import Lexicon
from hateblur.normalise.normaliser import Normaliser
from hateblur.normalise.vietnamese import Diacritics
from hateblur.training.normaliser.diacritics import build_diacritics
from hateblur.training.normaliser.evaluation import accent_score, correction_f1, detection_f1
from hateblur.training.normaliser.replacements import Annotations, build_pairs, written_abbreviations
from hateblur.training.normaliser.sources import Sources, read_sources, words_of


def train_normaliser(
    data: Path,
    out: Path,
    *,
    seed: int,
    open_only: bool = False,
    extra_texts: Mapping[str, Sequence[str]] | None = None,
) -> dict[str, float]:
    """Learns from those `CORPORA` that `data` holds, and returns figures on held-out text."""
    # This brings in wordfreq, which a user of `DISGUISES` or `CORPORA` does not need.
    from hateblur.training.normaliser.words import build_lexicon

    sources = read_sources(data, open_only)
    codes = dict(enumerate(LANGUAGES))
    tokenised = {code: [words_of(example.text) for example in sources.texts[code]] for code in LANGUAGES}
    lexicon = build_lexicon(sources, tokenised, extra_texts or {}, sources.swear_words | _own_swear_words())
    texts = {i: tokenised[code] + [*map(words_of, sources.edited[code])] for i, code in codes.items()}
    annotations = Annotations(
        posts={i: sources.posts[code] for i, code in codes.items()},
        standard={i: sources.standard_posts[code] for i, code in codes.items()},
        listed={i: (sources.teen_code if i == VI else {}) | written_abbreviations(i) for i in codes},
    )
    corrected = [words_of(" ".join(gold for _, gold in post)) for post in annotations.posts[VI]]
    diacritics = build_diacritics(texts[VI] + corrected, annotations.tables(lexicon)[0][VI])
    out.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(out / stored.LEXICON_FILE, allow_pickle=False, **lexicon.to_arrays())
    np.savez_compressed(out / stored.DIACRITICS_FILE, allow_pickle=False, **diacritics.to_arrays())

    write_corrector = partial(_write_corrector, lexicon, diacritics, build_pairs(texts), out, seed)
    write_corrector(annotations)
    figures = _figures(Normaliser.load(out), sources)
    # Now that they have given their figures, the held-out posts are learnt from too.
    every = {i: sources.posts[code] + sources.held_out_posts[code] for i, code in codes.items()}
    write_corrector(replace(annotations, posts=every))
    return figures


def _write_corrector(
    lexicon: Lexicon,
    diacritics: Diacritics,
    pairs: HashedTable,
    out: Path,
    seed: int,
    annotations: Annotations,
) -> None:
    from hateblur.training.normaliser.corrector import train_corrector  # brings in torch

    weights, detector = train_corrector(annotations, lexicon, diacritics, pairs, seed)
    np.savez_compressed(out / stored.RANKER_FILE, allow_pickle=False, **weights, **pairs.to_arrays("pairs"))
    (out / stored.DETECTOR_FILE).write_bytes(detector)
    settled, seen = annotations.tables(lexicon)
    corrections = json.dumps({"settled": settled, "seen": seen}, ensure_ascii=False, separators=(",", ":"))
    (out / stored.CORRECTIONS_FILE).write_text(corrections, "utf-8")


def _figures(normaliser: Normaliser, sources: Sources) -> dict[str, float]:
    figures = {}
    for code, posts in sources.held_out_posts.items():
        figures[f"correction_f1_{code}"] = correction_f1(normaliser, posts)
        figures[f"detection_f1_{code}"] = detection_f1(normaliser, posts)
    if sources.held_out_vietnamese:
        figures["accents_vi"] = accent_score(normaliser, sources.held_out_vietnamese)
    return figures


def _own_swear_words() -> set[str]:
    folder = Path(str(files("hateblur"))) / "profanity"
    rows = (row.strip() for path in folder.glob("*.txt") for row in path.read_text("utf-8").splitlines())
    return {row.lower() for row in rows if row.isalpha()}
