"""Cut a multilingual tokenizer down to the pieces that our languages use."""

import json
import unicodedata
from collections import Counter
from collections.abc import Sequence

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from hateblur.errors import HateblurError
from hateblur.tokens import SPECIAL_TOKENS


def _tokenizer(pieces: list[tuple[str, float]]) -> Tokenizer:
    """Lower case, and blind to the spacing and quotation marks that give a corpus away."""
    tokenizer = Tokenizer(models.Unigram(pieces, unk_id=SPECIAL_TOKENS.index("<unk>")))
    tokenizer.normalizer = normalizers.Sequence(
        [
            normalizers.NFKC(),
            normalizers.Lowercase(),
            normalizers.Replace(Regex(r"\s+(?=[.,;:!?»])"), ""),
            normalizers.Replace(Regex("[‘’´`]"), "'"),
            normalizers.Replace(Regex(r"[“”„»]|«\s?"), '"'),
            # Angle brackets go, so that no text can spell a special token.
            normalizers.Replace(Regex("[<>▁]"), " "),
        ]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    return tokenizer


def _is_basic(piece: str) -> bool:
    """One Latin letter, digit or mark: with these, any word of our languages can still be spelt."""
    letter = piece.removeprefix("▁") or " "
    return len(letter) == 1 and (letter.isascii() or unicodedata.name(letter, "").startswith("LATIN SMALL"))


def prune(full: Tokenizer, texts: Sequence[str], size: int) -> tuple[Tokenizer, list[int]]:
    """The smaller tokenizer, and the id that each of its pieces had in the full one."""
    model = json.loads(full.to_str())["model"]
    pieces = [tuple(entry) for entry in model["vocab"]]
    if model["type"] != "Unigram" or tuple(piece for piece, _ in pieces[:4]) != SPECIAL_TOKENS:
        raise HateblurError("The encoder needs a tokenizer of XLM-R's kind (SentencePiece unigram)")
    words = Counter(word for text in texts for word in text.split())
    counts: Counter[int] = Counter()
    for encoding, times in zip(
        _tokenizer(pieces).encode_batch_fast(list(words)), words.values(), strict=True
    ):
        for token in encoding.ids:
            counts[token] += times
    kept = {token for token, (piece, _) in enumerate(pieces) if piece in SPECIAL_TOKENS or _is_basic(piece)}
    latin = (token for token, _ in counts.most_common() if all(map(_is_latin_or_symbol, pieces[token][0])))
    while len(kept) < size and (token := next(latin, -1)) >= 0:
        kept.add(token)
    order = sorted(kept)
    return _tokenizer([pieces[token] for token in order]), order


def _is_latin_or_symbol(character: str) -> bool:
    return not character.isalpha() or unicodedata.name(character, "").startswith("LATIN")
