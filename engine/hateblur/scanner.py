"""Text in, spans out."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path

from tokenizers import Tokenizer

from hateblur.bundle import Bundle
from hateblur.classifier.model import ClassifiedPassage, Classifier
from hateblur.errors import HateblurError
from hateblur.normalise import Normalised
from hateblur.policy import Level, Policy
from hateblur.ranges import clusters, grown, merged, without
from hateblur.reading import Model, Reading
from hateblur.results import Category, Explanation, Label, Range, Result, Span
from hateblur.segments import passages, sentences
from hateblur.wordlists import WordList, swear_words
from hateblur.workers import Workers, usable_cores

DIGITS = 4


@dataclass(frozen=True)
class _Rules:
    """A policy, ready to apply."""

    hate: float
    offensive: float
    hides_offence: bool
    lists: tuple[tuple[Category, WordList], ...]
    never: WordList


@dataclass(slots=True)
class _Findings:
    """What is kept of a passage, in ranges of the normalised text. Its hidden states are let go."""

    hate: float
    offensive: float
    spans: list[Span] = field(default_factory=list)
    mwes: Sequence[tuple[Range, ...]] = ()
    cues: Sequence[Range] = ()


class Scanner:
    """Finds hate and abuse with a bundle, the built-in one by default. Safe to share between threads."""

    def __init__(self, model: str | Path | None = None, *, threads: int | None = None) -> None:
        bundle = Bundle.open(model)
        self.model_name = bundle.manifest.name
        self._model = (Model if bundle.manifest.stages else Classifier)(bundle.folder, bundle.manifest)
        self._normaliser = self._model.normaliser
        self._tokenizer = Tokenizer.from_file(str(bundle / "tokenizer.json"))
        self._workers = Workers(threads or usable_cores())
        self._rules = lru_cache(16)(self._prepare)

    def scan(
        self,
        texts: Iterable[str],
        *,
        level: Level | None = None,
        policy: Policy | None = None,
        lang: str | None = None,
        explain: bool = False,
    ) -> list[Result]:
        """One result for each text. `level` overrides the policy's.

        `lang` changes nothing: pages often declare the wrong language, so each text's own is detected.
        """
        if isinstance(texts, str):
            raise HateblurError("scan takes a list of texts: for one text, pass [text]")
        texts = list(texts)
        for number, text in enumerate(texts):
            if not isinstance(text, str):
                raise HateblurError(f"texts[{number}] is {type(text).__name__}, not a string")
        policy = policy or Policy()
        rules = self._rules(policy if level is None else replace(policy, level=level))
        return self._workers.map(partial(self._scan, rules, explain), texts)

    def thresholds(self, policy: Policy) -> dict[str, float]:
        """The thresholds in force under a policy."""
        usual = self._model.manifest.thresholds[policy.level]
        return {"hate": policy.hate or usual.hate, "offensive": policy.offensive or usual.offensive}

    def sentences(self, text: str) -> list[Range]:
        return sentences(text)

    def profanity(self, text: str) -> list[Span]:
        normalised = self._normaliser(text)
        found = (Span(*part, "profanity", 1.0) for part in swear_words().find(normalised.text))
        return list(_in_source(found, normalised, text))

    def _prepare(self, policy: Policy) -> _Rules:
        def word_list(entries: Sequence[str]) -> WordList:
            return WordList(self._normaliser(entry).text for entry in entries)

        lists: list[tuple[Category, WordList]] = (
            [("custom", word_list(policy.always))] if policy.always else []
        )
        if policy.level == "strict":
            lists.append(("profanity", swear_words()))
        hate, offensive = self.thresholds(policy).values()
        return _Rules(hate, offensive, policy.level != "light", tuple(lists), word_list(policy.never))

    def _scan(self, rules: _Rules, explain: bool, text: str) -> Result:
        normalised = self._normaliser(text)
        spared = rules.never.find(normalised.text)
        readable = _blanked(normalised.text, spared)
        listed = sorted((part, category) for category, words in rules.lists for part in words.find(readable))
        encoding = self._tokenizer.encode(readable)
        ids, offsets = encoding.ids, encoding.offsets

        def read(tokens: Range) -> _Findings:
            if isinstance(self._model, Classifier):
                return _findings(self._model.read(readable, offsets[slice(*tokens)]), rules, listed, explain)
            reading = Reading(self._model, readable, ids[slice(*tokens)], offsets[slice(*tokens)])
            return _findings(reading, rules, listed, explain)

        found = self._workers.map(read, passages(readable, offsets, self._model.manifest.window))
        hate = max((each.hate for each in found), default=0.0)
        offensive = max((each.offensive for each in found), default=0.0)
        label: Label = (
            "hate" if hate >= rules.hate else "offensive" if offensive >= rules.offensive else "clean"
        )
        spans = [span for each in found for span in each.spans]
        return Result(
            label,
            {"hate": hate, "offensive": offensive},
            _in_source(without(merged(spans), spared, readable), normalised, text) if spans else (),
            _explanation(found, normalised) if explain else None,
        )


def _blanked(text: str, ranges: Sequence[Range]) -> str:
    if not ranges:
        return text
    characters = list(text)
    for start, end in ranges:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def _findings(
    reading: Reading | ClassifiedPassage,
    rules: _Rules,
    listed: Sequence[tuple[Range, Category]],
    explain: bool,
) -> _Findings:
    found = _Findings(round(reading.verdict.hate, DIGITS), round(reading.verdict.offensive, DIGITS))
    if found.hate >= rules.hate:
        found.spans += (Span(*part, "hate", found.hate) for part in reading.attacks())
    elif found.offensive >= rules.offensive and rules.hides_offence:
        found.spans += (Span(*part, "offensive", found.offensive) for part in reading.offences())
    first = bisect_left(listed, reading.start, key=lambda entry: entry[0][0])
    last = bisect_right(listed, reading.end - 1, key=lambda entry: entry[0][0])
    found.spans += (Span(*reading.whole(part), category, 1.0) for part, category in listed[first:last])
    if explain:
        found.mwes, found.cues = reading.mwes(), reading.cues()
    return found


def _in_source(spans: Iterable[Span], normalised: Normalised, text: str) -> tuple[Span, ...]:
    characters = clusters(text)

    def placed() -> Iterator[Span]:
        for span in spans:
            start, end = grown(normalised.to_source(span.start, span.end), characters)
            if start < end:
                yield Span(start, end, span.category, span.score)

    return tuple(merged(placed()))


def _explanation(found: Sequence[_Findings], normalised: Normalised) -> Explanation:
    def in_source(ranges: Iterable[Range]) -> tuple[Range, ...]:
        return tuple(sorted({normalised.to_source(*part) for part in ranges}))

    # "omg" is three words once normalised and one as written, which makes it no expression.
    mwes = {parts for each in found for mwe in each.mwes if len(parts := in_source(mwe)) > 1}
    cues = in_source(cue for each in found for cue in each.cues)
    return Explanation(normalised.text, normalised.edits, tuple(sorted(mwes)), cues)
