"""Host names: those of sites, and those that mean this machine."""

import ipaddress
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar
from urllib.parse import urlsplit

from hateblur.errors import HateblurError

Rule = TypeVar("Rule")
_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")


def site_name(typed: str) -> str:
    """The host as a browser reports it, from a name or a whole address as a person may type it."""
    with suppress(ValueError):
        typed = unicodedata.normalize("NFKC", typed.strip())
        host = urlsplit(typed if re.match(r"\w+://", typed) else f"//{typed}").hostname or ""
        if ":" in host:
            return f"[{ipaddress.IPv6Address(host)}]"
        # Browsers keep ß and ς in a name, where Python's "idna" codec would rewrite them.
        labels = host.removeprefix("*").strip(".").split(".")
        name = ".".join(x if x.isascii() else "xn--" + x.encode("punycode").decode() for x in labels)
        if len(name) <= 253 and _NAME.fullmatch(name):
            return name
    raise HateblurError("The site must be a host name, such as example.com.")


def rule_for(site: str, rules: Mapping[str, Rule]) -> Rule | None:
    """The rule of the longest name that is the site's own or a parent domain's."""
    name = site.lower().rstrip(".")
    while name and name not in rules:
        name = name.partition(".")[2]
    return rules.get(name)


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def server_address(host: str, port: int) -> str:
    """Where a browser on this machine finds a server that listens on `host`."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
