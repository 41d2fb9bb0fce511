import random
import re

import pytest

from hateblur.tokens import LANGUAGES
from hateblur.training.templates import Line, contrast_sets, names_group


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_line_expands(language):
    sets, rng = contrast_sets(language), random.Random(0)
    for split, lines in sets.lines.items():
        for line in lines:
            example = sets.expand(line, split, rng)
            assert line.label in "hHotc", line
            assert example.text and not re.search(r"[{}\[\]<>|]", example.text), line


def test_cues_are_the_marked_words():
    example = contrast_sets("en").expand(
        Line("o", "you <silly goose>, so {<dim>|<dim>}"), "train", random.Random(0)
    )
    assert [example.text[start:end] for start, end in example.cues] == ["silly goose", "dim"]


def test_a_generic_attack_is_hate_only_of_a_protected_group():
    rng = random.Random(0)
    examples = [contrast_sets("en").expand(Line("H", "I loathe {the_pl}"), "train", rng) for _ in range(100)]
    assert {example.hate for example in examples} == {0, 1}
    assert all(names_group(example.text, "en") for example in examples if example.hate)


def test_prepositions_contract_with_articles():
    assert (
        contrast_sets("fr").expand(Line("c", "parler de les gens"), "train", random.Random(0)).text
        == "parler des gens"
    )
