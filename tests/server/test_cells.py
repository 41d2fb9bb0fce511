import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from hateblur.cells import escape, unescape


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@user hi", "\tx", "\rx", "  =1", "\n=1", "＝1", "'=1"])
def test_a_formula_is_put_behind_an_apostrophe(text):
    assert escape(text) == "'" + text


@pytest.mark.parametrize("text", ["", "a=b", "'tis so", "''", " hello"])
def test_other_text_is_left_alone_both_ways(text):
    assert escape(text) == unescape(text) == text


@seed(1)
@given(st.text("'=+-@ \t\r\na") | st.text())
def test_unescape_undoes_escape(text):
    assert unescape(escape(text)) == text
    assert not escape(text).lstrip().startswith(("=", "+", "-", "@"))
