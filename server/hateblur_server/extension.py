"""The `hateblur extension` command, which writes the browser extension out."""

import json
import shutil
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from hateblur.errors import HateblurError

_PACKAGE = Path(__file__).parent
# A wheel holds a copy of the files; an editable install reads them in the checkout.
_IN_WHEEL = _PACKAGE / "extension_files"
SOURCE = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parents[1] / "extension" / "src"

_HOW_TO_LOAD = {
    "chrome": 'Open chrome://extensions, turn on Developer mode, press "Load unpacked" and choose {folder}.',
    "firefox": 'Open about:debugging#/runtime/this-firefox, press "Load Temporary Add-on" and choose {file}.',
}


def _manifest(browser: str) -> dict[str, Any]:
    """The one source manifest, without the keys that this browser would warn of."""
    manifest: dict[str, Any] = json.loads((SOURCE / "manifest.json").read_text(encoding="utf-8"))
    manifest["version"] = version("hateblur")
    if browser == "chrome":
        del manifest["background"]["scripts"], manifest["browser_specific_settings"]
    else:
        del manifest["background"]["service_worker"], manifest["storage"], manifest["minimum_chrome_version"]
    return manifest


def _holds_other_files(folder: Path) -> bool:
    """Whether writing here could replace someone's work. Our own earlier output does not count."""
    if folder.resolve() == SOURCE.resolve():
        return True
    names = {path.name for path in folder.glob("[!.]*") if not path.match("hateblur-*.zip")}
    return bool(names) and not (folder / "content" / "masks.css").is_file()


def write_extension(folder: Path, browser: str = "chrome", server: str | None = None) -> None:
    """Write a loadable extension, which looks for `server` instead of the default one if that is given."""
    if _holds_other_files(folder):
        raise HateblurError(f"{folder} already holds other files. Name a new or empty folder.")
    for source in SOURCE.rglob("*.*"):
        target = folder / source.relative_to(SOURCE)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.read_bytes())
    (folder / "manifest.json").write_text(json.dumps(_manifest(browser), indent=2) + "\n", encoding="utf-8")
    if server:
        defaults = f"export const DEFAULT_SERVER = {json.dumps(server.rstrip('/'))};\n"
        (folder / "defaults.js").write_text(defaults, encoding="utf-8")


def write_zip(folder: Path, browser: str = "chrome", server: str | None = None) -> Path:
    """Pack the extension, as a store or a policy takes it, into `folder`."""
    with tempfile.TemporaryDirectory() as files:
        write_extension(Path(files), browser, server)
        return Path(shutil.make_archive(str(folder / f"hateblur-{browser}"), "zip", files))


def _check_address(_context: click.Context, _option: click.Parameter, address: str | None) -> str | None:
    if address is None:
        return None
    with suppress(ValueError):
        url = urlsplit(address.strip())
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url._replace(netloc=url.netloc.lower(), query="", fragment="").geturl()
    raise click.BadParameter(f"{address!r} is not an address such as http://127.0.0.1:8756")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.option(
    "--browser",
    type=click.Choice(list(_HOW_TO_LOAD), case_sensitive=False),
    default="chrome",
    show_default=True,
    help="chrome also suits Chromium, Edge and Brave.",
)
@click.option("--zip", "zipped", is_flag=True, help="Also pack it as DIR/hateblur-BROWSER.zip.")
@click.option(
    "--server", metavar="URL", callback=_check_address, help="The server's address, if not the default."
)
def extension(folder: Path, browser: str, zipped: bool, server: str | None) -> None:
    """Write the browser extension to DIR, ready to load."""
    write_extension(folder, browser, server)
    click.echo(f"Wrote the extension to {folder}")
    if zipped:
        click.echo(f"Packed it as {write_zip(folder, browser, server)}")
    click.echo(_HOW_TO_LOAD[browser].format(folder=folder, file=folder / "manifest.json"))
