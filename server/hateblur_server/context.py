"""What the routes of one running server share."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from flask import Flask, current_app

from hateblur_server import limits
from hateblur_server.dashboard_token import dashboard_token
from hateblur_server.pin import PinLock
from hateblur_server.queues import Queue, ScanQueue
from hateblur_server.store import Store

if TYPE_CHECKING:
    from hateblur import Scanner


@dataclass(frozen=True)
class Context:
    scanner: "Scanner"
    store: Store
    pin: PinLock
    version: str
    home: Path
    token: str | None
    loopback: bool
    small: ScanQueue = field(
        default_factory=lambda: ScanQueue(limits.MAX_SMALL_REQUESTS, "small requests", limits.SMALL_AT_ONCE)
    )
    large: ScanQueue = field(
        default_factory=lambda: ScanQueue(limits.LARGE_QUEUE_BYTES, "large requests", limits.LARGE_AT_ONCE)
    )
    waiters: Queue = field(default_factory=lambda: Queue(limits.MAX_WAITERS, "clients waiting for a change"))

    @property
    def dashboard_token(self) -> str:
        # Read each time, so that deleting the file shuts out every browser that had the old one.
        return dashboard_token(self.home)


def context(app: Flask = current_app) -> Context:
    shared: Context = app.extensions["hateblur"]
    return shared
