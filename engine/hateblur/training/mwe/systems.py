"""Runs an MWE recipe: trains its taggers, and scores them on DiMSUM's test tweets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, pstdev

from hateblur.errors import HateblurError
from hateblur.mwe.chains import Chain
from hateblur.training.mwe import corpora
from hateblur.training.mwe.corpora import Sentence
from hateblur.training.mwe.frozen import FrozenEncoder
from hateblur.training.mwe.lookup import Lookup
from hateblur.training.mwe.lsr import LsrTagger
from hateblur.training.mwe.measures import Tagged, by_familiarity, f1_scores
from hateblur.training.mwe.recipe import Corpus, Lsr, MweRecipe
from hateblur.training.mwe.schemes import flattened
from hateblur.training.run import Run

Figures = dict[str, float]

_READERS = {"streusle": corpora.streusle, "dimsum": corpora.dimsum_tweets, "parseme": corpora.parseme}
# The lexicon takes every split but the one that is scored.
_LEXICON_SPLITS = {"streusle": ("train", "dev", "test"), "dimsum": ("train",), "parseme": ("train", "test")}


def train_tagger(recipe: MweRecipe, data: Path, run: Run) -> None:
    """Print each tagger's figures, and store them for each seed in the run's figures.json."""
    if (run / "figures.json").exists():
        raise HateblurError(f"{run.folder} holds a finished run. Choose another --out, or delete it.")
    figures: dict[str, list[Figures]] = {}
    for tagger, measured in _trials(recipe, data):
        figures.setdefault(tagger, []).append(measured)
    run.write_json("figures", figures)
    for tagger, trials in figures.items():
        print(f"{recipe.name}: {tagger}, on DiMSUM's test tweets")
        for measure in trials[0]:
            values = [trial[measure] for trial in trials]
            spread = f" ± {pstdev(values):.1f} over {len(values)} seeds" if len(values) > 1 else ""
            print(f"  {measure:16}{fmean(values):5.1f}{spread}")


def _trials(recipe: MweRecipe, data: Path) -> Iterator[tuple[str, Figures]]:
    test = corpora.dimsum_tweets(data, "test")
    # DiMSUM's reviews are STREUSLE's sentences, so they supply the lemmas that its .vis file lacks.
    lemmas = corpora.commonest_lemmas(corpora.dimsum(data, "train"))

    def measured(found: Tagged, seen: Sequence[Sentence]) -> Figures:
        return f1_scores(test, found) | by_familiarity(test, found, seen, lemmas)

    listed: list[Sentence] = []
    if recipe.lexicon:
        for corpus in recipe.lexicon.corpora:
            listed += [each for split in _LEXICON_SPLITS[corpus] for each in _READERS[corpus](data, split)]
        lookup = Lookup(listed, lemmas, recipe.lexicon.longest_gap)
        yield "lexicon", measured(list(map(lookup, test)), listed)
    if recipe.lsr:
        training = {corpus: _READERS[corpus](data, "train") for corpus in recipe.lsr.corpora}
        development, encode = corpora.streusle(data, "dev"), FrozenEncoder(recipe.lsr.encoder)
        for seed in recipe.lsr.seeds:
            found = _lsr(recipe.lsr, encode, training, development, test, seed)
            yield "LSR", measured(found, [each for part in training.values() for each in part])
            if recipe.lexicon:
                guessed = [replace(each, mwes=chains) for each, chains in zip(test, found, strict=True)]
                lookup = Lookup(listed + guessed, lemmas, recipe.lexicon.longest_gap)
                yield "two-step", measured(list(map(lookup, test)), listed)


def _lsr(
    recipe: Lsr,
    encode: FrozenEncoder,
    training: dict[Corpus, list[Sentence]],
    development: Sequence[Sentence],
    test: Sequence[Sentence],
    seed: int,
) -> list[list[Chain]]:
    everything = [each for part in training.values() for each in part]
    if "parseme" not in training:
        return LsrTagger(recipe, encode, everything, development, seed)(test)
    # PARSEME leaves all but verbal expressions unmarked, so a second tagger learns those without it.
    verbal, other = (
        LsrTagger(recipe, encode, _only(sentences, verbal=kind), _only(development, verbal=kind), seed)(test)
        for sentences, kind in ((everything, True), (training["streusle"], False))
    )
    return [flattened(first + second) for first, second in zip(verbal, other, strict=True)]


def _only(sentences: Iterable[Sentence], *, verbal: bool) -> list[Sentence]:
    return [
        replace(each, mwes=[c for c in each.mwes if each.labels.get(c[0], "").startswith("V") == verbal])
        for each in sentences
    ]
