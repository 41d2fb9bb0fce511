import re

from hypothesis import given
from hypothesis import strategies as st

from hateblur.segments import passages, sentences


def split(text):
    return [text[start:end] for start, end in sentences(text)]


def test_sentences_end_at_stops_and_line_breaks():
    assert split('  She said "go!" Then left...  Why?\nNo stop here ') == [
        'She said "go!"',
        "Then left...",
        "Why?",
        "No stop here",
    ]


def test_titles_initials_and_decimals_end_no_sentence():
    assert len(split("Dr. J. Doe paid 3.50 euros, e.g. for tea.")) == 1


@given(st.text(st.sampled_from("ab .!\n"), max_size=200), st.integers(4, 12))
def test_passages_fit_the_window_and_cover_every_token(text, window):
    offsets = [match.span() for match in re.finditer(r"\S", text)]
    found = passages(text, offsets, window)
    assert all(0 < end - start <= window for start, end in found)
    assert {token for start, end in found for token in range(start, end)} == set(range(len(offsets)))


def test_passages_break_between_sentences():
    text = "one two three. four five six. seven eight."
    assert passages(text, [match.span() for match in re.finditer(r"\S+", text)], 5) == [(0, 3), (3, 8)]
