"""What a post holds besides words: links, emoji and hashtags."""

import re
from itertools import groupby

from hateblur.normalise.disguises import has_leet, unleet
from hateblur.normalise.letters import has_other_script, visible
from hateblur.normalise.lexicon import Lexicon

# Repeats are bounded or possessive, so that matching stays linear on one huge word.
LINK = (
    r"(?i:https?://|www\.(?=\w)|pic\.twitter\.com/)"
    r"(?:[.,;:!?)\]'\"]{0,8}+[^\s.,;:!?)\]'\"<>\u2000-\u2bff\U0001f000-\U0001faff]++)*+"
    r"|(?a:\w[\w.+-]{0,63}+@[A-Za-z\d-]{1,63}+(?:\.[a-z]{2,12}+){1,3}+\b)"
)
_PICTURE = "\u203c\u2049\u231a-\u23ff\u25aa-\u27bf\u2934\u2935\u2b05-\u2b55\U0001f000-\U0001faff"
EMOJI = f"[{_PICTURE}][{_PICTURE}\u200d\ufe0e\ufe0f\U000e0020-\U000e007f]{{0,200}}"

_HUMPS = re.compile(r"\d+|[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*")
_LONGEST_HASHTAG = 140


def emoji_names(run: str) -> str:
    """The names of a run of emoji; a repeated one is named once."""
    import emoji  # slow to import, and most texts have none

    names = [
        token.value.data["en"].strip(":").replace("_", " ")
        if isinstance(token.value, emoji.EmojiMatch) and token.value.data
        else token.chars
        for token in emoji.analyze(run, non_emoji=True, join_emoji=False)
        if token.chars not in "\u200d\ufe0e\ufe0f"
    ]
    if not any(name[0].isalnum() for name in names):
        return run
    return " ".join(name for name, _ in groupby(names))


def split_hashtag(tag: str, lexicon: Lexicon) -> str:
    """Splits at capitals, digits and underscores, and by word frequency where there are none."""
    if not tag.isascii():
        if has_other_script(tag):
            return tag.replace("_", " ")
        tag = visible(tag)
    if len(tag) > _LONGEST_HASHTAG:
        return tag
    if has_leet(tag) and (plain := unleet(tag, lexicon)) and plain.lower() in lexicon.kinds:
        return plain
    humps = _HUMPS.findall(tag)
    words = []
    for hump in humps:
        key = hump.lower()
        is_word = len(key) < (5 if len(humps) == 1 else 8) or lexicon.frequency(key) >= 28
        if is_word or hump.isdigit() or len(key) != len(hump):
            words.append(hump)
            continue
        start = 0
        for word in lexicon.segment(key):
            words.append(hump[start : start + len(word)])
            start += len(word)
    return " ".join(words)
