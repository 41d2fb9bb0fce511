"""A floor under the shipped bundle. The cases are model-written, and none is trained on."""

from pathlib import Path

import pytest

from hateblur.tokens import LANGUAGES

# The attacks are worded indirectly, and the thresholds put harmless text first.
FLOORS = {("clean",): 0.9, ("hate", "offensive"): 0.7}


@pytest.mark.parametrize("language", LANGUAGES)
def test_attacks_are_hidden_and_their_look_alikes_are_not(default_scanner, language):
    cases = [
        line.split("\t")
        for line in (Path(__file__).parent / f"{language}.tsv").read_text("utf-8").splitlines()
    ]
    results = default_scanner.scan(text for _, _, text in cases)
    for labels, floor in FLOORS.items():
        among = [
            (text, bool(result.spans) == (label != "clean"))
            for (label, _, text), result in zip(cases, results, strict=True)
            if label in labels
        ]
        wrong = [text for text, right in among if not right]
        assert 1 - len(wrong) / len(among) >= floor, wrong
