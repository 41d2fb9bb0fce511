"""What to scan, how, and where to."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from hateblur.batch.inputs import STANDARD_STREAM, Format, format_of
from hateblur.policy import Level
from hateblur.results import Result

Scan = Callable[[list[str]], list[Result]]
# Turns batches of texts into batches of results, in order. It may read ahead. An empty batch says that
# the input has paused, and that whoever writes it may be waiting for the results so far.
Engine = Callable[[Iterator[list[str]]], Generator[list[Result], None, None]]


@dataclass(frozen=True, kw_only=True)
class Job:
    """The options of `hateblur scan`."""

    source: Path
    output: Path = STANDARD_STREAM
    column: str | None = None
    file_format: Format | None = None
    encoding: str | None = None
    header: bool = True
    model: Path | None = None
    level: Level = "standard"
    explain: bool = False
    mask: bool = False
    restart: bool = False
    quiet: bool = False
    cores: int = 1
    ray: str | None = None

    @property
    def input_format(self) -> Format | None:
        return self.file_format or format_of(self.source)

    def load(self, scanner: Callable[..., Any], bundle: Path | None, *, threads: int) -> Scan:
        return partial(scanner(bundle, threads=threads).scan, level=self.level, explain=self.explain)
