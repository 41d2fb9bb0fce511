"""A user's own labelled rows. A fault is named, with its row, before any work starts."""

from pathlib import Path

from hateblur.batch.inputs import open_table
from hateblur.batch.inputs.table import BadRow
from hateblur.cells import unescape
from hateblur.errors import HateblurError
from hateblur.training.examples import Example

_TARGETS = {"clean": (0, 0), "offensive": (0, 1), "hate": (1, 1)}


def read_labelled(path: Path) -> list[Example]:
    """The file's texts, each once. Their language is left blank."""
    found: dict[str, tuple[str, str]] = {}
    with open_table(path, ["text", "label"]) as table:
        columns = table.column("text"), table.column("label")
        for row in table:
            if isinstance(row, BadRow):
                raise HateblurError(f"{path}: {row}")
            text, written = ("" if cell is None else str(cell) for cell in map(row.get, columns))
            # A file that hateblur exported guards its cells against spreadsheets.
            text, label = unescape(text).strip().encode(errors="replace").decode(), written.strip().lower()
            if label not in _TARGETS:
                raise HateblurError(
                    f"{path}: {row.place} has the label {written!r}. Use {', '.join(_TARGETS)}."
                )
            if not text:
                raise HateblurError(f"{path}: {row.place} has a label but no text")
            earlier, place = found.setdefault(text, (label, row.place))
            if earlier != label:
                raise HateblurError(
                    f"{path}: the same text is {earlier} in {place} and {label} in {row.place}"
                )
    if len(labels := {label for label, _ in found.values()}) < 2:
        held = f"only rows labelled {labels.pop()}" if labels else "no rows"
        raise HateblurError(f"{path} has {held}. It needs at least two of {', '.join(_TARGETS)}.")
    return [Example(text, "", *_TARGETS[label]) for text, (label, _) in found.items()]
