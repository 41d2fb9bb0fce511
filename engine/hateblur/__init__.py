"""Find hate and abuse in text, and say which parts to hide."""

import os
from typing import TYPE_CHECKING

from hateblur.errors import HateblurError
from hateblur.policy import Policy
from hateblur.results import Result, Span

if TYPE_CHECKING:
    from hateblur.scanner import Scanner

__all__ = ["HateblurError", "Policy", "Result", "Scanner", "Span"]

# ONNX Runtime reports its use to Microsoft, unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> object:
    # Imported on first use, so that commands which scan nothing do not load ONNX Runtime.
    if name == "Scanner":
        from hateblur.scanner import Scanner

        return Scanner
    raise AttributeError(f"module 'hateblur' has no attribute {name!r}")
