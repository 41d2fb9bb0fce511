"""The thesis's lexicon tagger: sequences of lemmas, matched exactly, with gaps."""

from collections.abc import Iterable, Mapping

from hateblur.mwe.chains import Chain, without_clashes
from hateblur.training.mwe.corpora import Sentence, lemmas_of


class Lookup:
    """Knows the expressions of the sentences. `lemmas` serves those whose corpus has none."""

    def __init__(self, sentences: Iterable[Sentence], lemmas: Mapping[str, str], longest_gap: int) -> None:
        self._lemmas, self._longest_gap = lemmas, longest_gap
        self.entries: set[tuple[str, ...]] = set()
        for sentence in sentences:
            canonical = lemmas_of(sentence, lemmas)
            self.entries |= {tuple(canonical[place] for place in chain) for chain in sentence.mwes}
        self._beginnings = {entry[:length] for entry in self.entries for length in range(1, len(entry))}

    def __call__(self, sentence: Sentence) -> list[Chain]:
        """Of matches that clash, the one with the fewest words in gaps stands, then the longest."""
        lemmas = lemmas_of(sentence, self._lemmas)
        found = []
        begun: list[Chain] = [(place,) for place in range(len(lemmas))]
        for chain in begun:  # grows as beginnings are extended
            entry = tuple(lemmas[place] for place in chain)
            if entry in self.entries:
                found.append(chain)
            if entry in self._beginnings:
                reach = min(chain[-1] + 2 + self._longest_gap, len(lemmas))
                begun += [(*chain, place) for place in range(chain[-1] + 1, reach)]
        return without_clashes(sorted(found, key=lambda c: (c[-1] - c[0] - len(c), -len(c))))
