import pytest

from hateblur import Span
from hateblur.ranges import clusters, grown, joined, merged, without
from hateblur.wordlists import WordList


def test_a_span_cannot_be_built_backwards():
    with pytest.raises(ValueError, match="cannot run"):
        Span(3, 3, "hate", 1.0)


def test_ranges_join_across_spaces_only():
    assert joined([(3, 5), (0, 2), (7, 9)], "ab cd, ef") == [(0, 5), (7, 9)]


def test_a_range_grows_to_the_units_that_it_cuts():
    assert grown((3, 7), [(0, 1), (2, 4), (6, 9), (9, 12)]) == (2, 9)
    assert grown((4, 6), [(2, 4), (6, 9)]) == (4, 6)


def test_overlapping_spans_take_the_graver_category():
    spans = [Span(0, 5, "profanity", 1.0), Span(3, 9, "hate", 0.7), Span(9, 11, "custom", 1.0)]
    assert merged(spans) == [Span(0, 9, "hate", 0.7), Span(9, 11, "custom", 1.0)]


def test_holes_are_cut_out_of_spans():
    left = without([Span(0, 8, "hate", 0.9)], [(3, 5)], "ab cd ef")
    assert [(span.start, span.end) for span in left] == [(0, 2), (6, 8)]


def test_clusters_are_characters_of_several_code_points():
    assert clusters("e\u0301 👩‍🚀 x") == [(0, 2), (3, 6)]


def test_word_lists_match_whole_words_and_phrases_in_any_case():
    text = "Scunthorpe's DAMN, damned Bad  Luck"
    found = WordList(["damn", "bad luck", "thorpe", ""]).find(text)
    assert [text[start:end] for start, end in found] == ["DAMN", "Bad  Luck"]
