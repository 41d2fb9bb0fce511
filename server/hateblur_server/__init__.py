"""The local server: scan API, settings store and dashboard."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hateblur_server.app import create_app

__all__ = ["create_app"]

# ONNX Runtime reports its use to Microsoft, unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> object:
    # Imported on first use, so that `--help` and the process that only watches the worker stay small.
    if name == "create_app":
        from hateblur_server.app import create_app

        return create_app
    raise AttributeError(f"module 'hateblur_server' has no attribute {name!r}")
