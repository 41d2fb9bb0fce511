"""What a user wants hidden."""

from dataclasses import dataclass
from typing import Literal, get_args

from hateblur.errors import HateblurError

Level = Literal["light", "standard", "strict"]
LEVELS: tuple[Level, ...] = get_args(Level)

# Text that the gate dismisses scores under this range, and training's label smoothing caps scores above it.
MIN_THRESHOLD, MAX_THRESHOLD = 0.1, 0.95


@dataclass(frozen=True, slots=True)
class Policy:
    """A level, with optional thresholds and word lists of the user's own.

    A threshold of None is the bundle's for that level. Words and phrases in `always` are hidden
    wherever they stand; those in `never` are not hidden and are not held against a text.
    """

    level: Level = "standard"
    hate: float | None = None
    offensive: float | None = None
    always: tuple[str, ...] = ()
    never: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.level not in LEVELS:
            raise HateblurError(f"level must be one of {', '.join(LEVELS)}, not {self.level!r}")
        for name, threshold in (("hate", self.hate), ("offensive", self.offensive)):
            if threshold is not None and not MIN_THRESHOLD <= threshold <= MAX_THRESHOLD:
                raise HateblurError(
                    f"the {name} threshold must be from {MIN_THRESHOLD} to {MAX_THRESHOLD}, not {threshold}"
                )
