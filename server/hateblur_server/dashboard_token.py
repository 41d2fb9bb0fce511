"""The secret that tells the dashboard from anything else that can reach the server."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from hateblur.errors import HateblurError

FILE_NAME = "dashboard-token"


def dashboard_token(home: Path) -> str:
    """The token in the data folder, made on first use. Only the folder's owner can read it."""
    path = home / FILE_NAME
    if not path.exists():
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Linked into place when whole, so that two processes that start together agree on one token.
        with tempfile.NamedTemporaryFile(dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_hex(24).encode())
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    token = path.read_bytes().strip()
    if len(token) < 32 or not token.isalnum():
        raise HateblurError(f"{path} is damaged. Delete it, and a new token will be made.")
    return token.decode()


def dashboard_link(address: str, home: Path) -> str:
    # A fragment is sent to no server and named in no Referer.
    return f"{address}/#token={dashboard_token(home)}"
