"""`hateblur scan`."""

from pathlib import Path
from typing import Any

import click

from hateblur.batch.inputs import FORMATS
from hateblur.policy import LEVELS

_FILE = click.Path(path_type=Path, allow_dash=True, readable=False)


@click.command()
@click.argument("source", metavar="FILE|-", type=_FILE)
@click.option(
    "--column", "-c", metavar="NAME", help="The column with the text. Found for you when that is plain."
)
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    type=_FILE,
    default="-",
    help="Write .jsonl, .csv, .tsv, .parquet or .db (SQLite), not JSON lines to standard output.",
)
@click.option("--model", metavar="BUNDLE", type=click.Path(path_type=Path), help="A bundle of your own.")
@click.option(
    "--level", type=click.Choice(LEVELS, case_sensitive=False), default="standard", show_default=True
)
@click.option(
    "--explain", is_flag=True, help="Add the normalised text, its edits, expressions and cue words."
)
@click.option("--mask", is_flag=True, help="Add the text with its spans masked.")
@click.option(
    "--format",
    "file_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="The input's format, if its name does not say.",
)
@click.option(
    "--encoding", metavar="NAME", help="The input's encoding, if not UTF-8, UTF-16 or Windows-1252."
)
@click.option(
    "--no-header",
    "header",
    flag_value=False,
    default=True,
    help="Call the columns column_1, column_2 and so on.",
)
@click.option(
    "--restart", is_flag=True, help="Drop an unfinished scan to this output instead of resuming it."
)
@click.option("--cores", metavar="N", type=click.IntRange(1), help="Use no more cores than this.")
@click.option(
    "--ray",
    metavar="[ADDRESS]",
    is_flag=False,
    flag_value="local",
    help="Scan on the Ray cluster at ADDRESS, or on a local Ray that is started for you.",
)
@click.option(
    "--quiet", "-q", is_flag=True, help="Print no progress or summary. Bad rows are still reported."
)
def scan(cores: int | None, **options: Any) -> None:
    """Scan a text, CSV, TSV, JSONL, Parquet or HTML file for hate and abuse.

    Prints one JSON result a line, in the input's order. `-` is standard input, one text a line.
    A scan to --output that is interrupted resumes when you run the same command again.
    """
    from hateblur.batch.job import Job
    from hateblur.batch.pipeline import run
    from hateblur.workers import usable_cores

    run(Job(cores=min(cores or usable_cores(), usable_cores()), **options))
