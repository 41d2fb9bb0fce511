"""The local server: scan API, settings store and dashboard."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hateblur_server.app import create_app

__all__ = ["create_app"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `--help` and the process that only watches the worker stay small.
    if name == "create_app":
        from hateblur_server.app import create_app

        return create_app
    raise AttributeError(f"module 'hateblur_server' has no attribute {name!r}")
