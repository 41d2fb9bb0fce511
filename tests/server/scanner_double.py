"""A cheap, deterministic stand-in for the Scanner. Run this file to serve it on a free port."""

import re
import sys
import time
from pathlib import Path

from hateblur import Policy, Result, Span
from hateblur.results import Explanation

SCORES = {"vermin": ("hate", 0.9), "idiot": ("offensive", 0.8), "silly": ("offensive", 0.4)}


class ScannerDouble:
    """Knows three words. "hold:PATH" waits until that file exists, and "crash" fails."""

    model_name = "double"

    def thresholds(self, policy):
        default = 0.3 if policy.level == "strict" else 0.5
        return {"hate": policy.hate or default, "offensive": policy.offensive or default}

    def sentences(self, text):
        return [match.span() for match in re.finditer(r"[^.!?\s][^.!?]*[.!?]*", text)]

    def profanity(self, text):
        return [Span(*match.span(), "profanity", 1.0) for match in re.finditer("damn", text)]

    def scan(self, texts, *, level=None, policy=None, lang=None, explain=False):
        return [self._judge(text, policy or Policy(level or "standard"), explain) for text in texts]

    def _judge(self, text, policy, explain):
        if text.startswith("crash "):
            raise RuntimeError(f"cannot read {text}")
        if text.startswith("hold:"):
            _hold(Path(text.removeprefix("hold:").strip()))
        limits, scores = self.thresholds(policy), {"hate": 0.01, "offensive": 0.02}
        spans = self.profanity(text) if policy.level == "strict" else []
        for match in re.finditer("|".join(SCORES), text):
            category, score = SCORES[match[0]]
            if match[0] not in policy.never:
                scores[category] = max(scores[category], score)
                if score >= limits[category] and (category == "hate" or policy.level != "light"):
                    spans.append(Span(*match.span(), category, score))
        for word in policy.always:
            spans += [Span(*match.span(), "custom", 1.0) for match in re.finditer(re.escape(word), text)]
        label = next((name for name in scores if scores[name] >= limits[name]), "clean")
        spans.sort(key=lambda span: span.start)
        why = Explanation(text, (), (), tuple((s.start, s.end) for s in spans)) if explain else None
        return Result(label, scores, tuple(spans), why)


def _hold(gate):
    gate.with_suffix(".held").touch()
    deadline = time.monotonic() + 30
    while not gate.exists() and time.monotonic() < deadline:
        time.sleep(0.05)


if __name__ == "__main__":
    import os

    import hateblur_server
    from hateblur_server import limits, serving

    limits.PATIENCE_SECONDS = float(os.environ.get("PATIENCE", limits.PATIENCE_SECONDS))
    listener = serving.listen("127.0.0.1", 0)
    port = listener.getsockname()[1]
    run = serving.run_waitress if "waitress" in sys.argv else serving.run
    run(
        lambda: hateblur_server.create_app(ScannerDouble()),
        listener,
        lambda: print(port, os.getpid(), flush=True),
    )
