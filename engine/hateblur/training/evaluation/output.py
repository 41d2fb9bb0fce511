"""A report as a page, and as a few lines for the terminal."""

from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from hateblur.training.evaluation.report import Report

_TAGGER_MEASURES = {
    "precision": "Precision",
    "recall": "Recall",
    "mwe_f1": "MWE F1",
    "token_f1": "Token F1",
    "link_f1": "Link F1",
    "unseen_f1": "Unseen",
    "variant_f1": "Variant",
    "identical_f1": "Identical",
}


def _p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def page(report: Report) -> str:
    loader = FileSystemLoader(Path(__file__).parent / "page")
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters |= {"p_value": _p_value, "tenths": "{:.1f}".format, "signed": "{:+.1f}".format}
    return templates.get_template("report.html").render(report=report, tagger_measures=_TAGGER_MEASURES)


def summary(report: Report) -> Iterator[str]:
    for test in report.sets:
        yield f"{test.name}, {sum(test.classes.values())} texts: macro-F1 (95% interval)"
        width = max(len(each.model) for each in test.models)
        for each in test.models:
            low, high = each.score.interval
            seeds = f", median of {len(each.by_seed)} seeds" if len(each.by_seed) > 1 else ""
            yield f"  {each.model:{width}}  {each.score.macro_f1:5.1f} ({low:.1f} to {high:.1f}){seeds}"
        for pair in test.comparisons:
            yield (
                f"  {pair.model} against {pair.baseline}: {pair.difference:+.1f}. "
                f"Only it is right on {pair.only_model_right} texts, only the other on "
                f"{pair.only_baseline_right}: {'' if pair.significant else 'not '}significant "
                f"({_p_value(pair.p_value)})"
            )
    if report.taggers:
        yield "DiMSUM's test tweets: MWE-based, token-based and link-based F1"
    for tagger in report.taggers:
        figures = " / ".join(f"{tagger.mean[measure]:.1f}" for measure in ("mwe_f1", "token_f1", "link_f1"))
        yield f"  {figures}  {tagger.model} ({tagger.tagger})"
