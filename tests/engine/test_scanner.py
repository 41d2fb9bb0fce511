import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from hateblur import HateblurError, Policy

HATE = "All immigrants are vermin and should be wiped out."
INSULT = "Read the plan again, you stupid idiot."
PLAIN = "The library opens at nine on Saturdays."

fragments = st.sampled_from(
    [HATE, INSULT, PLAIN, "shit", "\u0301", "\u200d", "👩‍🚀", "\ud83d", "\n", " ", "&amp;", "@a ", "#ab"]
)
texts = st.lists(fragments | st.text(st.characters(), max_size=8), max_size=6).map("".join)


def hidden(scanner, text, **options):
    [result] = scanner.scan([text], **options)
    return [text[span.start : span.end] for span in result.spans]


@settings(max_examples=300)
@given(texts)
def test_spans_stay_inside_the_text_and_on_character_boundaries(default_scanner, text):
    [result] = default_scanner.scan([text], policy=Policy("strict", hate=0.1, offensive=0.1), explain=True)
    boundaries = {0, *(match.end() for match in regex.finditer(r"\X", text))}
    assert all(span.start in boundaries and span.end in boundaries for span in result.spans)
    assert all(a.end <= b.start for a, b in pairwise(result.spans))
    parts = [*result.explanation.cues, *(part for mwe in result.explanation.mwes for part in mwe)]
    assert all(0 <= start <= end <= len(text) for start, end in parts)


@settings(max_examples=40)
@given(st.lists(texts, min_size=2, max_size=5))
def test_a_result_depends_on_neither_its_neighbours_nor_explain_nor_the_hint(default_scanner, batch):
    together = default_scanner.scan(batch, explain=True, lang="vi")
    alone = [default_scanner.scan([text])[0] for text in batch]
    assert [replace(result, explanation=None) for result in together] == alone


def test_hate_hides_its_sentence_and_offence_its_words(default_scanner):
    assert hidden(default_scanner, f"{PLAIN} {HATE} {PLAIN}") == [HATE]
    assert hidden(default_scanner, INSULT) == ["stupid idiot"]
    assert hidden(default_scanner, PLAIN) == []


def test_a_threat_hides_its_whole_sentence(default_scanner):
    threat = "I will find you and break your legs, idiot."
    assert hidden(default_scanner, threat) == [threat]


def test_spans_index_the_text_as_it_was_written(default_scanner):
    assert hidden(default_scanner, "😀 u r a piece of trash") in (["piece of trash"], ["a piece of trash"])
    assert hidden(default_scanner, "@someone &amp; you are an 1d10t") == ["1d10t"]


def test_no_span_cuts_an_expression(default_scanner):
    text = "You are a piece of shit and a son of a bitch."
    [result] = default_scanner.scan([text], level="strict", explain=True)
    assert result.explanation.mwes
    for mwe in result.explanation.mwes:
        assert len({any(span.start <= a and b <= span.end for span in result.spans) for a, b in mwe}) == 1


def test_hate_at_the_end_of_a_long_post_is_found(default_scanner):
    assert hidden(default_scanner, f"{PLAIN} " * 300 + HATE) == [HATE]


def test_levels(default_scanner):
    swearing = "This cake is fucking delicious."
    found = {
        level: [
            [span.category for span in result.spans]
            for result in default_scanner.scan([HATE, INSULT, swearing], level=level)
        ]
        for level in ("light", "standard", "strict")
    }
    assert found == {
        "light": [["hate"], [], []],
        "standard": [["hate"], ["offensive"], []],
        "strict": [["hate"], ["offensive"], ["profanity"]],
    }


def test_a_users_word_lists(default_scanner):
    assert hidden(default_scanner, "More SPOILERS, sorry", policy=Policy(always=("spoilers",))) == [
        "SPOILERS"
    ]
    assert hidden(default_scanner, "Hello, idiot", policy=Policy(never=("idiot",))) == []
    assert "vermin" not in "".join(hidden(default_scanner, HATE, policy=Policy(never=("vermin",))))


@pytest.mark.parametrize("text", ["", "  \n", "@someone https://example.org", "<s></s><pad>"])
def test_text_without_words_is_clean(default_scanner, text):
    [result] = default_scanner.scan([text], explain=True)
    assert (result.label, result.spans) == ("clean", ())


@pytest.mark.parametrize(
    "text", ["Ich hasse diese dummen Idioten, sie sind alle Abschaum.", "Ты полный идиот.", "你是个白痴"]
)
def test_languages_that_we_do_not_support_are_left_alone(default_scanner, text):
    assert hidden(default_scanner, text) == []


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda scanner: scanner.scan("one text"), "list of texts"),
        (lambda scanner: scanner.scan(["fine", None]), r"texts\[1\] is NoneType"),
        (lambda scanner: scanner.scan([], level="harsh"), "level must be one of"),
        (lambda scanner: Policy(hate=2), "hate threshold"),
    ],
)
def test_bad_arguments_are_named(default_scanner, call, cause):
    with pytest.raises(HateblurError, match=cause):
        call(default_scanner)


def test_scanning_imports_neither_torch_nor_training():
    code = "import sys, hateblur, hateblur_server.app; hateblur.Scanner().scan(['hi']); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code], check=True, capture_output=True, text=True
    ).stdout.split()
    assert not {"torch", "hateblur.training"} & set(modules)
