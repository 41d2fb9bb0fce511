"""`hateblur evaluate`."""

import io
import re
import tempfile
from collections.abc import Sequence
from contextlib import redirect_stderr
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path

import click
import msgspec

from hateblur.cli import ENTRY_POINT_GROUP
from hateblur.errors import HateblurError, needs_extra
from hateblur.training.catalogue.command import corpora_option


@click.command()
@click.argument("names", nargs=-1, required=True, metavar="RUN|BUNDLE...")
@click.option(
    "--data",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="CSV, TSV or JSONL with the columns text and label (clean, offensive or hate). May be repeated.",
)
@click.option("--corpus", multiple=True, metavar="NAME", help="This corpus's test split. May be repeated.")
@corpora_option
@click.option(
    "--out",
    default="evaluation.html",
    show_default=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The report. Its figures go beside it, as JSON.",
)
@click.option("--overwrite", is_flag=True, help="Replace the report that is there.")
def evaluate(
    names: Sequence[str],
    data: Sequence[Path],
    corpus: Sequence[str],
    corpora: Path,
    out: Path,
    overwrite: bool,
) -> None:
    """Measure runs and bundles (`default` is the built-in one), and compare each with the first.

    Without --data or --corpus, it uses the labelled texts that they carry.
    """
    stem = re.sub(r"(?i)\.(html?|json)$", "", str(out))
    html, json = Path(f"{stem}.html"), Path(f"{stem}.json")
    for path in filter(Path.exists, (html, json)):
        if any(map(path.samefile, data)):
            raise HateblurError(f"The report would replace your data, {path}. Choose another --out.")
        if not overwrite:
            raise HateblurError(f"{path} exists. Choose another --out, or give --overwrite.")
    with needs_extra("train"), tempfile.TemporaryDirectory() as scratch:
        from hateblur.training.evaluation import models, sets
        from hateblur.training.labelled import read_labelled

        named = [models.Model.named(name) for name in dict.fromkeys(names)]
        taggers, classifiers = ([m for m in named if (m.kind == "mwe") == tags] for tags in (True, False))
        if taggers and (data or corpus):
            raise HateblurError(f"{taggers[0].name} tags expressions: it cannot use --data or --corpus")
        given = [sets.from_examples(str(path), read_labelled(path)) for path in data]
        given += [sets.from_corpus(name, corpora) for name in corpus]
        html.parent.mkdir(parents=True, exist_ok=True)

        from hateblur.training.evaluation import output, report  # slow, so after the checks

        tagged = [
            report.tagger_figures(m.name, *each) for m in taggers for each in m.tagger_figures().items()
        ]
        answers = models.collect(classifiers, given, partial(_exported, scratch))
    figures = report.Report([report.set_figures(*each) for each in answers.items()], tagged)
    html.write_text(output.page(figures), "utf-8")
    json.write_bytes(msgspec.json.format(msgspec.json.encode(figures)) + b"\n")
    click.echo("\n".join(output.summary(figures)))
    click.echo(f"Wrote {html} and {json}", err=True)


def _exported(scratch: str, run: Path) -> Path:
    """A run is measured as it would be served. Through the command, since the engine never imports export."""
    click.echo(f"Exporting {run} to a temporary bundle, which can take minutes", err=True)
    (point,) = entry_points(group=ENTRY_POINT_GROUP, name="export")
    out = Path(tempfile.mkdtemp(dir=scratch))
    with redirect_stderr(io.StringIO()):  # its advice is about a bundle that will be gone
        click.get_current_context().invoke(point.load(), run=run, out=out)
    return out
