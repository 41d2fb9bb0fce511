"""What the routes of one running server share."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from flask import Flask, current_app

from hateblur_server.limits import LARGE_QUEUE_BYTES, MAX_SMALL_REQUESTS, MAX_WAITERS
from hateblur_server.pin import PinLock
from hateblur_server.queues import Queue
from hateblur_server.store import Store

if TYPE_CHECKING:
    from hateblur import Scanner


@dataclass(frozen=True)
class Context:
    scanner: "Scanner"
    store: Store
    pin: PinLock
    version: str
    dashboard_token: str
    token: str | None
    loopback: bool
    small: Queue = field(default_factory=lambda: Queue(MAX_SMALL_REQUESTS, "small requests"))
    large: Queue = field(default_factory=lambda: Queue(LARGE_QUEUE_BYTES, "large requests"))
    waiters: Queue = field(default_factory=lambda: Queue(MAX_WAITERS, "clients waiting for a change"))


def context(app: Flask = current_app) -> Context:
    shared: Context = app.extensions["hateblur"]
    return shared
