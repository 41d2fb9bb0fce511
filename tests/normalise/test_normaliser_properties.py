import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hateblur.normalise import Edit, Normalised, Normaliser

FRAGMENTS = [
    *" \n.,!*@#$&;'’_-/\u200b\u0301\ud83d\0İßǅаあ😀🏿\ufe0f4a", " ", " ", "u", "r", "RT", "&amp;", "&#x200b;",
    "&#55357;", "&nbsp;", "http://", "f*ck", "h4te", "s t u", " p i d", "musl ims", "khong biet", "ko", "ooo",
    "𝐚", "the", "a.b.c", "x=1", "ill",
]  # fmt: skip
texts = st.one_of(
    st.text(st.characters(exclude_categories=())),
    st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join),
)
seeded = settings(derandomize=True, deadline=None, max_examples=400, database=None)


@seeded
@given(text=texts)
def test_every_edit_maps_back_to_its_place(either, text):
    result = either(text)
    result.text.encode()  # raises on a lone surrogate
    rebuilt, done = "", 0
    for edit in result.edits:
        assert done <= edit.start < edit.end <= len(text)
        assert text[edit.start : edit.end] != edit.replacement
        if done < edit.start:
            assert result.to_source(len(rebuilt), len(rebuilt) + edit.start - done) == (done, edit.start)
        rebuilt += text[done : edit.start]
        place = len(rebuilt), len(rebuilt) + len(edit.replacement)
        assert result.to_normalised(edit.start, edit.end) == place
        if edit.replacement:
            assert result.to_source(*place) == (edit.start, edit.end)
        rebuilt, done = rebuilt + edit.replacement, edit.end
    assert rebuilt + text[done:] == result.text
    assert result.text.count("\n") >= text.count("\n")


def test_part_of_an_edit_maps_to_all_of_it_and_dropped_text_stays_outside():
    result = Normalised("@ana lol ok", [Edit(0, 4, ""), Edit(5, 8, "laughing out loud")])
    assert result.to_source(10, 13) == (5, 8)
    assert result.to_source(0, 21) == (4, 11)
    assert result.to_normalised(6, 7) == (1, 18)
    assert result.to_normalised(1, 3) == (0, 0)


def test_threads_and_a_warm_cache_change_nothing(training, normaliser):
    posts = [f"u r h4ting {word}, lol #post{n}" for n in range(50) for word in FRAGMENTS[-14:]]
    fresh = Normaliser.load(training[0])
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fresh, posts)) == [normaliser(post) for post in reversed(posts)][::-1]


def calls_made(normaliser, text):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        normaliser(text)
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize(
    ("head", "unit"),
    [
        ("", "ab"),
        ("#", "ab"),
        ("a", "\u0301\u0316"),
        ("", "a "),
        ("", "a."),
        ("", "4a*"),
        ("", "😀"),
        ("", "toi "),
    ],
)
def test_work_grows_linearly_on_hostile_input(normaliser, head, unit):
    small, large = (calls_made(normaliser, head + unit * size) for size in (1000, 4000))
    assert large <= 4.2 * small
