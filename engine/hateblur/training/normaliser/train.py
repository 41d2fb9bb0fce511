"""Writes the folder that `Normaliser.load` reads."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np

from hateblur.normalise import normaliser as stored
from hateblur.normalise.language import LANGUAGES, VI
from hateblur.normalise.lexicon import Lexicon
from hateblur.normalise.normaliser import Normaliser
from hateblur.training.normaliser.diacritics import build_diacritics
from hateblur.training.normaliser.evaluation import accent_score, correction_f1, detection_f1
from hateblur.training.normaliser.replacements import Annotations, Counts, build_pairs, written_abbreviations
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
    sources = read_sources(data, open_only)
    annotations, lexicon = _write_tables(sources, extra_texts or {}, out, seed)
    normaliser = Normaliser.load(out)
    figures = {}
    for code, posts in sources.held_out_posts.items():
        figures[f"correction_f1_{code}"] = correction_f1(normaliser, posts)
        figures[f"detection_f1_{code}"] = detection_f1(normaliser, posts)
    if sources.held_out_vietnamese:
        figures["accents_vi"] = accent_score(normaliser, sources.held_out_vietnamese)
    # Now that they have given their figures, the held-out posts join the tables.
    every = {i: sources.posts[code] + sources.held_out_posts[code] for i, code in enumerate(LANGUAGES)}
    _write_corrections(*replace(annotations, posts=every).tables(lexicon), out)
    return figures


def _write_tables(
    sources: Sources, extra_texts: Mapping[str, Sequence[str]], out: Path, seed: int
) -> tuple[Annotations, Lexicon]:
    # These bring in torch and wordfreq, which a user of `DISGUISES` or `CORPORA` does not need.
    from hateblur.training.normaliser.corrector import train_corrector
    from hateblur.training.normaliser.words import build_lexicon

    codes = dict(enumerate(LANGUAGES))
    tokenised = {code: [words_of(example.text) for example in sources.texts[code]] for code in LANGUAGES}
    lexicon = build_lexicon(sources, tokenised, extra_texts, sources.swear_words | _own_swear_words())
    texts = {i: tokenised[code] + [*map(words_of, sources.edited[code])] for i, code in codes.items()}

    posts = {i: sources.posts[code] for i, code in codes.items()}
    annotations = Annotations(
        posts=posts,
        standard={i: sources.standard_posts[code] for i, code in codes.items()},
        listed={i: (sources.teen_code if i == VI else {}) | written_abbreviations(i) for i in codes},
    )
    settled, seen = annotations.tables(lexicon)
    corrected = [words_of(" ".join(gold for _, gold in post)) for post in posts[VI]]
    diacritics = build_diacritics(texts[VI] + corrected, settled[VI])
    pairs = build_pairs(texts)
    weights, detector = train_corrector(annotations, lexicon, diacritics, pairs, seed)

    out.mkdir(parents=True, exist_ok=True)
    for name, arrays in (
        (stored.LEXICON_FILE, lexicon.to_arrays()),
        (stored.DIACRITICS_FILE, diacritics.to_arrays()),
        (stored.RANKER_FILE, {**weights, **pairs.to_arrays("pairs")}),
    ):
        np.savez_compressed(out / name, allow_pickle=False, **arrays)
    (out / stored.DETECTOR_FILE).write_bytes(detector)
    _write_corrections(settled, seen, out)
    return annotations, lexicon


def _write_corrections(settled: list[dict[str, str]], seen: list[Counts], out: Path) -> None:
    corrections = json.dumps({"settled": settled, "seen": seen}, ensure_ascii=False, separators=(",", ":"))
    (out / stored.CORRECTIONS_FILE).write_text(corrections, "utf-8")


def _own_swear_words() -> set[str]:
    folder = Path(str(files("hateblur"))) / "profanity"
    rows = (row.strip() for path in folder.glob("*.txt") for row in path.read_text("utf-8").splitlines())
    return {row.lower() for row in rows if row.isalpha()}
