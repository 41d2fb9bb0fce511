"""Cuts a chunk (what lies between spaces) into pieces, and cleans and undisguises each."""

import html
import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from hateblur.normalise import disguises
from hateblur.normalise.cleanup import EMOJI, LINK, emoji_names, split_hashtag
from hateblur.normalise.letters import INVISIBLE, LATIN, MARKS, UNSTYLE, has_other_script, in_case_of
from hateblur.normalise.lexicon import Lexicon
from hateblur.normalise.masks import is_masked


class Kind(IntEnum):
    WORD = 0  # later stages may rewrite it
    PART = 1  # joined to its neighbour by a hyphen, dot or slash: never an abbreviation
    MASKED = 2
    FOREIGN = 3  # in another script
    TAG = 4  # a hashtag's words
    CODE = 5
    FIXED = 6


class Piece(NamedTuple):
    start: int
    end: int
    text: str
    kind: Kind


_LONGEST_DISGUISE = 120
_LETTER = f"[\\w{MARKS}{INVISIBLE}@$*€£]"
_PIECE = re.compile(
    f"(?P<link>{LINK})"
    f"|(?P<emoji>{EMOJI})"
    r"|(?P<mention>@\w++(?![@$*€£]|!\w)(?:@[\w.-]++|:(?!\S))?|[<\[](?i:user|url)[>\]])"
    f"|#(?P<hashtag>(?!(?:include|define|ifn?def|endif|pragma)\\b)[\\w{MARKS}]++)"
    f"|(?P<word>[wW]/(?!\\w)|{_LETTER}++(?:(?:[#%!]{{1,4}}|['’.|+/·¡-]){_LETTER}++)*+)"
    r"|(?s:.)"
)
_PART = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|(?s:.)")
_ENTITY = re.compile(r"&(?:amp;){0,3}(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]{2,8});|(?s:.)")
_is_code = re.compile(
    r"[a-z\d]\(\)|\w\(\w+[,=.(]|\w\);|\w(?:::|->|==?)[\w\"']|\w\[\w+\]|^`[^`]|^[-+!=]?=$|^[{}];?$"
).search
_is_plain = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*").fullmatch
_is_latin_word = re.compile(f"[{LATIN}]+").fullmatch
_has_joint = re.compile(r"[^\w'’]|_").search
_is_colour = re.compile(r"(?=.*\d)[\da-fA-F]{6}|\d+|([a-f])\1+").fullmatch


def cut(chunk: str, lexicon: Lexicon) -> list[Piece]:
    """Pieces that cover the chunk, in order."""
    if _is_latin_word(chunk):
        return [Piece(0, len(chunk), _unstretched(chunk, lexicon), Kind.WORD)]
    if "&" not in chunk:
        return list(_cut_decoded(chunk, lexicon))
    starts: list[int] = []
    letters: list[str] = []
    for match in _ENTITY.finditer(chunk):
        decoded = html.unescape(f"&{match[1]};") if match[1] else match[0]
        letters.append(decoded if len(decoded) == 1 else match[0])
        starts += range(match.start(), match.start() + len(letters[-1]))
    starts.append(len(chunk))
    pieces = _cut_decoded("".join(letters), lexicon)
    return [Piece(starts[start], starts[end], text, kind) for start, end, text, kind in pieces]


def _cut_decoded(chunk: str, lexicon: Lexicon) -> Iterator[Piece]:
    if not chunk.isascii():
        chunk = chunk.translate(UNSTYLE)
    code = _is_code(chunk)
    for match in _PIECE.finditer(chunk):
        start, end = match.span()
        text, found = match[0], match.lastgroup
        if found == "link":
            yield Piece(start, end, "", Kind.FIXED)
        elif found == "emoji":
            yield Piece(start, end, _spaced(emoji_names(text), match), Kind.FIXED)
        elif code:
            yield Piece(start, end, text, Kind.CODE)
        elif found == "word":
            for first, last, word, kind in _words(text, lexicon, chunk[end : end + 1] == "."):
                yield Piece(start + first, start + last, word, kind)
        elif found == "mention":
            word = _word_behind_at(text, lexicon)
            yield Piece(start, end, word, Kind.WORD if word else Kind.FIXED)
        elif found == "hashtag" and not _is_colour(text[1:]):
            yield Piece(start, end, _spaced(split_hashtag(text[1:], lexicon), match), Kind.TAG)
        else:
            yield Piece(start, end, text, Kind.FIXED)


def _spaced(words: str, match: re.Match[str]) -> str:
    """Keeps new words from running into their neighbours."""
    if words == match[0]:
        return words
    before = match.string[match.start() - 1] if match.start() else "("
    after = match.string[match.end() : match.end() + 1]
    return " " * (before not in "([\"'“") + words + " " * (after.isalnum() or after == "@")


def _word_behind_at(mention: str, lexicon: Lexicon) -> str:
    """`@lways` is a word in disguise; any other mention is dropped."""
    if len(mention) > 16 or mention[0] != "@" or not mention[1:].islower():
        return ""
    word = "a" + mention[1:]
    if not word.isalpha():
        word = disguises.unleet(word, lexicon) or ""
    frequency = lexicon.vocabulary.get(word, 0)
    if frequency and (word in lexicon.kinds or frequency > lexicon.frequency(word[1:]) + 5):
        return word
    return ""


def _unstretched(word: str, lexicon: Lexicon) -> str:
    return (disguises.is_stretched(word.lower()) and disguises.unstretch(word, lexicon)) or word


def _words(written: str, lexicon: Lexicon, closed: bool) -> Iterator[Piece]:
    size = len(written)
    if size > 2 and written[0] == written[-1] in "*_" and (core := written.strip("*_")):
        first = written.index(core)  # emphasis
        last = first + len(core)
        yield Piece(0, first, written[:first], Kind.FIXED)
        for start, end, word, kind in _words(core, lexicon, closed):
            yield Piece(first + start, first + end, word, kind)
        yield Piece(last, size, written[last:], Kind.FIXED)
        return
    word = written if written.isascii() else disguises.to_latin(written, lexicon)
    if not word.isascii() and has_other_script(word):
        yield Piece(0, size, word, Kind.FOREIGN)
    elif _is_plain(word):
        yield Piece(0, size, _unstretched(word, lexicon), Kind.WORD)
    elif size > _LONGEST_DISGUISE or not word:
        yield Piece(0, size, word, Kind.FIXED)
    elif plain := disguises.undot(word, lexicon, closed) or (
        disguises.has_leet(word) and disguises.unleet(word, lexicon)
    ):
        yield Piece(0, size, in_case_of(plain, plain.lower()), Kind.WORD)
    elif (joined := disguises.undot_parts(word)) != word:
        yield Piece(0, size, joined, Kind.PART)
    elif is_masked(word):
        yield Piece(0, size, word, Kind.MASKED)
    elif not _has_joint(word) or word.lower() in ("w/", "w/o", "b/c"):
        yield Piece(0, size, word, Kind.WORD)
    elif "_" in word or word != written:
        yield Piece(0, size, word, Kind.FIXED)
    else:
        for part in _PART.finditer(word):
            text = _unstretched(part[0], lexicon)
            if len(text) > 4 and disguises.has_leet(text):
                text = disguises.unleet(text, lexicon) or text
            yield Piece(*part.span(), text, Kind.PART if text[0].isalpha() else Kind.FIXED)
