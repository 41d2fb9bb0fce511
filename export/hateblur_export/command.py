"""`hateblur export`."""

from pathlib import Path

import click

from hateblur.errors import needs_extra


@click.command()
@click.argument("run", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), metavar="BUNDLE")
@click.option("--overwrite", is_flag=True, help="Replace the bundle that is there.")
def export(run: Path, out: Path, overwrite: bool) -> None:
    """Turn a trained run into a checked, quantised bundle."""
    with needs_extra("train"):
        from hateblur.training.run import Run
        from hateblur_export.export import export as export_run
    drift = export_run(Run(run), out, overwrite=overwrite)
    click.echo(f"Wrote {out}. Its verdicts match torch's on {1 - drift:.1%} of development texts.", err=True)
    click.echo(f"Use it with: hateblur serve --model {out}", err=True)
