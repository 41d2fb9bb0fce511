"""Refusals, and logs that hold no user text."""

import logging
import traceback
from typing import Any

from hateblur.errors import HateblurError


class Refusal(HateblurError):
    """A request that is not served. `code` is for programs; the message names the cause."""

    def __init__(self, status: int, code: str, message: str, *, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status, self.code, self.retry_after = status, code, retry_after

    def headers(self) -> dict[str, str]:
        if self.status == 401:
            return {"WWW-Authenticate": "Bearer"}
        return {"Retry-After": str(self.retry_after)} if self.retry_after else {}

    def to_dict(self) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": str(self)}}


def without_user_text(record: logging.LogRecord) -> bool:
    """A log filter that keeps an exception's type and place. Its message may quote a request."""
    if record.exc_info and record.exc_info[0]:
        kind, _, frames = record.exc_info
        record.msg = "Internal error: %s\n%s"
        record.args = (kind.__name__, "".join(traceback.format_tb(frames)))
        record.exc_info = record.exc_text = None
    return True
