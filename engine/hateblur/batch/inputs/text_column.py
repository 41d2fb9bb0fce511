"""Find the column that holds the text, when that is plain."""

from hateblur.batch.inputs.table import Row, Table, fold, matching
from hateblur.errors import HateblurError

TEXT_NAMES = frozenset(
    {
        *("text", "body", "comment", "comments", "content", "message", "post", "review", "sentence", "tweet"),
        *("texto", "comentario", "contenido", "mensaje"),
        *("testo", "commento", "contenuto", "messaggio"),
        *("texte", "commentaire", "contenu"),
        *("van ban", "binh luan", "noi dung", "tin nhan"),
    }
)


def text_column(table: Table) -> str:
    """`text`; or the one column with a name that texts go by; or the one that holds sentences."""
    if len(exact := matching("text", table.columns)) == 1:
        return exact[0]
    named = [name for name in table.columns if {fold(name), fold(name).rpartition(" ")[2]} & TEXT_NAMES]
    named = [name for name in named if len(name.split()) <= 2 and not _holds_numbers(table, name)]
    prose = [name for name in table.columns if _words_a_cell(table, name) >= 3]
    if len(named) == 1 and (named[0] in prose or not prose):
        return named[0]
    # A first row of data that is taken for a header would go unscanned.
    is_header = not any(name.isdigit() or len(name.split()) > 1 for name in prose or table.columns)
    is_header &= not any(name.isdigit() for name in table.columns)
    found = prose or table.columns
    if len(found) == 1 and is_header and not _holds_numbers(table, found[0]):
        return found[0]
    advice = "Name it with --column." + ("" if is_header else " If that is not a header, add --no-header.")
    raise HateblurError(f"Which column of {table.name} holds the text? {table.describe_columns()} {advice}")


def _cells(table: Table, column: str) -> list[object]:
    cells = (row.get(column) for row in table.sample if isinstance(row, Row))
    return [cell for cell in cells if cell not in (None, "")]


def _holds_numbers(table: Table, column: str) -> bool:
    cells = _cells(table, column)
    return bool(cells) and all(str(cell).isdigit() for cell in cells)


def _words_a_cell(table: Table, column: str) -> float:
    cells = [cell if isinstance(cell, str) else "" for cell in _cells(table, column)]
    return sum(word[0].isalpha() for cell in cells for word in cell.split()) / max(len(cells), 1)
