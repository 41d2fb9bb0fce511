"""The secret that tells the dashboard from anything else that can reach the server."""

import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

FILE_NAME = "dashboard-token"


def dashboard_token(home: Path) -> str:
    """The token in the data folder, made anew if it is missing or damaged. Only its owner can read it."""
    path = home / FILE_NAME
    with suppress(FileNotFoundError):
        if re.fullmatch(rb"[0-9a-f]{48}", stored := path.read_bytes()):
            return stored.decode()
    token = secrets.token_hex(24)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=home, delete=False) as draft:
        draft.write(token)
    Path(draft.name).replace(path)
    return token


def dashboard_link(address: str, home: Path) -> str:
    # A fragment is sent to no server and named in no Referer.
    return f"{address}/#token={dashboard_token(home)}"
