"""LSR's tag schemes, and the filter on its output.

B opens an expression, I goes on with it and O is outside; in a gap they are b, i and o. BIOo-cat adds
the expression's category. BIOo-cat-ss is STREUSLE's own tagging: a category and supersense on every
lexical unit, nested expressions, and I_ or I~ for a strong or a weak link.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from hateblur.mwe.chains import Chain, without_clashes
from hateblur.mwe.lexicon import LONGEST_GAP
from hateblur.training.mwe.corpora import Sentence
from hateblur.training.mwe.recipe import Scheme


def flattened(chains: Iterable[Chain]) -> list[Chain]:
    """Of expressions that overlap or nest, the first stands, or the longer if they start together."""
    kept: list[Chain] = []
    for chain in sorted(chains, key=lambda chain: (chain[0], -len(chain))):
        if not kept or chain[0] > kept[-1][-1]:
            kept.append(chain)
    return kept


def to_tags(sentence: Sentence, scheme: Scheme) -> list[str]:
    if scheme == "BIOo-cat-ss":
        return _full_tags(sentence)
    tags = ["O"] * len(sentence.words)
    for chain in flattened(sentence.mwes):
        category = "" if scheme == "BIOo" else "-" + sentence.labels.get(chain[0], "").partition("-")[0]
        for place in range(chain[0], chain[-1] + 1):
            tags[place] = ("B" if place == chain[0] else "I") + category if place in chain else "o"
    return tags


def _full_tags(sentence: Sentence) -> list[str]:
    strong = {place for chain in sentence.mwes for place in chain[1:]}
    tags = ["O"] * len(sentence.words)
    in_gap: set[int] = set()
    for chain in without_clashes([*sentence.weak, *sentence.mwes]):
        in_gap |= set(range(chain[0], chain[-1])) - set(chain)
        for place in chain:
            tags[place] = "B" if place == chain[0] else "I_" if place in strong else "I~"
    tags = [tag.lower() if place in in_gap else tag for place, tag in enumerate(tags)]
    return [f"{tag}-{sentence.labels[p]}" if p in sentence.labels else tag for p, tag in enumerate(tags)]


def from_tags(tags: Sequence[str]) -> list[Chain]:
    """The strong expressions. One of a single word is dropped, and so is an I that follows no B."""
    chains: list[list[int]] = []
    open_chain: dict[bool, list[int]] = {}  # by whether it lies in a gap
    for place, tag in enumerate(tags):
        in_gap, letter = tag[0].islower(), tag[0].upper()
        if not in_gap:
            open_chain.pop(True, None)
        if letter == "B" or tag[1:2] == "~":
            chains.append([place])
            open_chain[in_gap] = chains[-1]
        elif letter == "O":
            open_chain.pop(in_gap, None)
        elif in_gap in open_chain:
            open_chain[in_gap].append(place)
    return [tuple(chain) for chain in chains if len(chain) > 1]


def masked(word: str) -> str:
    """Mentions and URLs as the part of DiMSUM that masks them writes them."""
    if word.startswith("@") and len(word) > 1:
        return "@USER"
    return "URL" if word.startswith(("http://", "https://", "www.")) else word


def passes_filter(chain: Chain, words: Sequence[str]) -> bool:
    """No mention, URL or hashtag inside, and no long gap."""
    if any(masked(words[place]) in ("@USER", "URL") or words[place].startswith("#") for place in chain):
        return False
    return all(after - place - 1 <= LONGEST_GAP for place, after in pairwise(chain))
