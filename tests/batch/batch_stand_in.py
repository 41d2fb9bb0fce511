"""A cheap, deterministic stand-in for the Scanner. Run this file for `hateblur` with it in place."""

import operator
import os
import re
import signal
import sys

import hateblur
from hateblur import Result, Span
from hateblur.batch import pipeline
from hateblur.cli import main
from hateblur.results import Explanation

COMMAND = [sys.executable, __file__, "scan"]
WORDS = {"vermin": "hate", "idiot": "offensive"}


class StandIn:
    """Knows two words. The process is killed at the text that KILL_AT names."""

    def __init__(self, model=None, *, threads=None):
        pass

    def scan(self, texts, *, level="standard", explain=False):
        if os.environ.get("KILL_AT") in texts:
            os.kill(os.getpid(), signal.SIGKILL)
        return [judge(text, level, explain) for text in texts]


def judge(text, level, explain):
    found = [Span(*match.span(), WORDS[match[0]], 0.9) for match in re.finditer("|".join(WORDS), text)]
    scores = {name: 0.9 if any(span.category == name for span in found) else 0.1 for name in WORDS.values()}
    label = next((name for name, score in scores.items() if score > 0.5), "clean")
    spans = tuple(span for span in found if level != "light" or span.category == "hate")
    why = Explanation(text.lower(), (), (), tuple((span.start, span.end) for span in found))
    return Result(label, scores, spans, why if explain else None)


def install(assign=operator.setitem):
    assign(vars(hateblur), "Scanner", StandIn)
    assign(vars(pipeline), "model_identity", str)


if __name__ == "__main__":
    install()
    main(prog_name="hateblur")
