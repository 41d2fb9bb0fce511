"""Undoes the disguises of one word. Each function returns None to leave the word as it is."""

import re
from itertools import groupby, islice, product

from hateblur.normalise.letters import TO_LATIN, has_latin, has_other_script, in_case_of, visible
from hateblur.normalise.lexicon import LONGEST_WORD, MASKING_ODDS, PLAIN, SENSITIVE, SWEAR, Lexicon

_LEET = {
    "0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "6": "gb", "7": "t", "8": "b", "9": "g",
    "@": "ao", "$": "s", "!": "il", "|": "li", "+": "t", "€": "e", "£": "el", "¡": "i",
}  # fmt: skip
_MOST_READINGS = 64
_KNOWN = 24  # rarer entries are as often typing errors as words
_STRETCHING_ODDS = {PLAIN: 0, SENSITIVE: 6, SWEAR: MASKING_ODDS}  # `asss` is not "as"

has_leet = re.compile(f"[{re.escape(''.join(_LEET))}]").search
is_stretched = re.compile(r"([^\W\d_])\1\1").search
_STRETCH = re.compile(r"([^\W\d_])\1{2,}", re.IGNORECASE)
_DOTTED = re.compile(r"[^\W_](?:[._*/·+|-][^\W_]){2,}").fullmatch
_DOTTED_PART = re.compile(r"(?<![^\W_])[^\W\d_]([._-])(?:[^\W\d_]\1){3,}[^\W\d_](?![^\W_])")
_SEPARATORS = re.compile(r"[._·-]")
_QUANTITY = re.compile(
    r"[$€£]?\d+'?[^\W\d]{1,2}|\d\d+(?:ste|ème|eme|mph|min|hrs|lbs|fps)|[^\W\d]{0,2}[$€£]\d+\w*|\d+[$€£]"
).fullmatch
_MODEL_NUMBER = re.compile(r"([^\W\d]+)\d+").fullmatch
_PLAINLY_LEET = re.compile(
    r"(?![\da-f]+$)[A-Za-z](?:[a-z]*[013457@$!€])+?[a-z]{2,}(?:[013457@$!€][a-z]+)*"
).fullmatch
_NOT_STRETCHED = re.compile(r"w{3}|[ivxlcdm]*(?:iii|xxx|ccc)[ivx]*|(.)\1+|ieee").fullmatch
_COMPOUND_JOINT = re.compile(r"(?<=\w{3})(?<![flmnst])([flmnst])\1\1(?!\1)\w{3}").search  # Schifffahrt
_UNSAYABLE = re.compile(r"[^aeiouy]{4}").search
_PREFIXES = ("e", "re", "co", "de", "un", "ex")


def to_latin(word: str, lexicon: Lexicon) -> str:
    """A Latin word without its look-alike letters, invisible characters and stray marks."""
    if not has_other_script(word):
        return visible(word)
    folded = visible(word.translate(TO_LATIN))
    if has_other_script(folded):
        return word
    if not has_latin(word):
        return word  # only its sentence can tell Russian from a disguise
    mostly_latin = 2 * sum(map(str.isascii, word)) > len(folded) > 3
    return folded if mostly_latin or lexicon.frequency(folded.lower()) >= _KNOWN else word


def from_other_script(word: str, lexicon: Lexicon) -> str | None:
    """A word wholly in look-alike letters, for a sentence that is otherwise in Latin ones."""
    folded = word.translate(TO_LATIN)
    known = len(word) > 4 and folded.lower() in lexicon.vocabulary
    return folded if known or folded.lower() in lexicon.kinds else None


def undot(word: str, lexicon: Lexicon, closed: bool) -> str | None:
    """`s.t.u.p.i.d` and `stu-pid`. `closed` says that a dot follows, as after an initialism."""
    if not _DOTTED(word) or ("/" in word and word[1] != "/"):
        parts = _SEPARATORS.split(word.lower())
        joined = "".join(parts)
        if len(parts) > 1 and len(joined) > 3 and parts[0] not in _PREFIXES and joined in lexicon.kinds:
            rarest = min(lexicon.frequency(part) if len(part) > 2 else 0 for part in parts)
            return in_case_of(word, joined) if rarest < 40 else None
        return None
    joined = word[::2]
    key = joined.lower()
    if not key.isalpha():
        return unleet(joined, lexicon)
    if lexicon.kinds.get(key) == SWEAR:
        return joined
    if (joined.isupper() and (closed or len(key) < 5) and key not in lexicon.kinds) or key == "usa":
        return None
    if len(key) == 3:
        return joined if not closed and joined.islower() and key in lexicon.kinds else None
    return joined if lexicon.frequency(key) >= _KNOWN or len(key) > 5 or not lexicon.kinds else None


def first_reading(word: str) -> str:
    return "".join(_LEET.get(letter, letter)[0] for letter in word)


def undot_parts(word: str) -> str:
    """The dotted stretches of a compound, as in `d.o.e.s.n't`."""
    return _DOTTED_PART.sub(lambda part: part[0] if part[0].isupper() else part[0][::2], word)


def unleet(word: str, lexicon: Lexicon) -> str | None:
    """`h4te` and `$tup!d`, but not `5th`, `mp3`, `A55` or `iPhone5`."""
    key = word.lower().replace("’", "'")
    if len(key) < 3 or not has_latin(key) or (_QUANTITY(key) and key != "4ss"):
        return None
    if not lexicon.vocabulary:
        return first_reading(word) if _PLAINLY_LEET(word) else None
    best, best_frequency = "", _KNOWN - 1
    readings = map("".join, product(*(_LEET.get(letter, letter) for letter in key)))
    for rank, reading in enumerate(islice(readings, _MOST_READINGS)):
        if is_stretched(reading):
            reading = unstretch(reading, lexicon) or reading
        frequency = lexicon.frequency(reading) + 10 * (reading in lexicon.kinds) - 8 * (rank > 0)
        if frequency > best_frequency and reading.replace("'", "").isalpha():
            best, best_frequency = reading, frequency
    if not best:
        plain = first_reading(word)
        return plain if len(word) > 6 and _PLAINLY_LEET(word) and not _UNSAYABLE(plain) else None
    model = _MODEL_NUMBER(word)
    if best in lexicon.kinds:
        is_code = model and len(word) < 4 and not word.islower()
    else:
        is_code = (
            len(key) < 4
            or lexicon.frequency(key) >= _KNOWN
            or (len(key) < 5 and (word.isupper() or best_frequency < 40))
            or (model and lexicon.frequency(model[1].lower()) > best_frequency + 10)
            or (model and not word.islower() and lexicon.frequency(model[1].lower()) > 35)
        )
    return None if is_code else in_case_of(word, best)


def shortenings(key: str) -> list[str]:
    """The word with each run of one letter cut to one or two."""
    runs = [(letter, len(list(run))) for letter, run in groupby(key)]
    forms = product(*((letter, letter * 2) if size > 1 else (letter,) for letter, size in runs))
    return ["".join(form) for form in islice(forms, _MOST_READINGS)]


def unstretch(word: str, lexicon: Lexicon) -> str | None:
    """`stuuuupid`, but not `www`, `VIII` or `ahhh`, which is how that word is spelt."""
    key = word.lower()
    if _NOT_STRETCHED(key):
        return None
    if len(_STRETCH.sub(r"\1", key)) <= LONGEST_WORD:
        # A letter typed just twice is probably meant twice, and so may a stretched e or o be.
        doubles = [run[0] for run in re.finditer(r"(.)\1+", key) if len(run[0]) == 2]
        forms = shortenings(key)
        frequency, best = max(
            (
                lexicon.frequency(form)
                + _STRETCHING_ODDS[lexicon.kinds.get(form, PLAIN)]
                + 4 * ("ee" in form or "oo" in form)
                - 25 * any(double not in form for double in doubles),
                form,
            )
            for form in [form for form in forms if form in lexicon.vocabulary] or forms
        )
        written = lexicon.frequency(key)
        if written >= 28 and frequency < written + 22:
            return None
        # Nearly any short string is a word somewhere, and a stretched one is mostly a cry.
        if frequency >= (_KNOWN if len(best) > 5 or best in lexicon.kinds else 65 - 6 * len(best)):
            return in_case_of(word, best)
    shortened = _STRETCH.sub(r"\1", word)
    is_cry = lexicon.vocabulary and len(shortened) < 6 and len(word) < 2 * LONGEST_WORD
    return None if is_cry or _COMPOUND_JOINT(key) else shortened
