"""What to scan, how, and where to."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from hateblur.batch.inputs import STANDARD_STREAM, Format, format_of
from hateblur.policy import Level
from hateblur.results import Result

# Turns batches of texts into batches of results, in order. It may read ahead.
Engine = Callable[[Iterator[list[str]]], Iterator[list[Result]]]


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
    ray: str | None = None

    @property
    def input_format(self) -> Format | None:
        return self.file_format or format_of(self.source)
