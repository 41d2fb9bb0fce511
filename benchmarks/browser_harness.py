"""Chromium with the extension, and a local web site, for benchmarks and tests."""

import mimetypes
import os
import shutil
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import BrowserContext, Page, Playwright

from hateblur_server.extension import write_extension

ONLY_LOOPBACK = "MAP *.example 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# What the extension has covered in this document: the text of each range of the given looks.
COVERED = """(looks) => looks
    .flatMap((look) => [...(CSS.highlights.get(`hateblur-${look}`) ?? [])])
    .map((range) => range.startContainer.textContent.slice(
        ...(range.startContainer.nodeType === 3 ? [range.startOffset, range.endOffset] : [])))"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port: int = listener.getsockname()[1]
        return port


class Site(ThreadingHTTPServer):
    """Serves what it is given, on loopback."""

    def __init__(self) -> None:
        files: dict[str, bytes] = {}

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                self.send_response(200 if self.path in files else 404)
                kind = mimetypes.guess_type(self.path)[0] or "text/plain"
                self.send_header("Content-Type", f"{kind}; charset=utf-8")
                self.end_headers()
                self.wfile.write(files.get(self.path, b""))

            def log_message(self, format: str, *args: Any) -> None:
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self._files = files
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def publish(self, content: str | bytes, suffix: str = ".html", host: str = "127.0.0.1") -> str:
        """The address at which `content` is now served."""
        path = f"/{len(self._files)}{suffix}"
        self._files[path] = content.encode() if isinstance(content, str) else content
        return f"http://{host}:{self.server_port}{path}"


class Chromium:
    """A browser with a new copy of the extension. It can reach only loopback, also as *.example."""

    def __init__(self, playwright: Playwright, folder: Path, port: int, language: str = "en") -> None:
        write_extension(folder / "extension", server=f"http://127.0.0.1:{port}")
        self.context: BrowserContext = playwright.chromium.launch_persistent_context(
            folder / "profile",
            executable_path=os.environ.get("HATEBLUR_CHROMIUM") or shutil.which("chromium"),
            ignore_default_args=["--disable-extensions"],
            args=[
                f"--load-extension={folder / 'extension'}",
                f"--host-resolver-rules={ONLY_LOOPBACK}",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-quic",
            ],
            env={**os.environ, "LANGUAGE": language},
            viewport={"width": 1280, "height": 800},
        )
        # The first-run page opens by itself. Its tab is kept, idle, as a way to call the extension's APIs.
        self.inside = self.wait_for_page("welcome.html")
        self.origin = self.inside.url.removesuffix("/ui/welcome.html")
        self.inside.wait_for_load_state()
        self.inside.goto(f"{self.origin}/ui/style.css")

    def wait_for_page(self, address_part: str) -> Page:
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline:
            for page in self.context.pages:
                if address_part in page.url:
                    return page
            self.context.pages[0].wait_for_timeout(50)
        raise TimeoutError(f"{address_part} did not open")

    def open(self, address: str) -> Page:
        page = self.context.new_page()
        page.goto(address if "://" in address else f"{self.origin}/ui/{address}")
        return page

    def tab_id(self, page: Page) -> int:
        find = "async (url) => (await chrome.tabs.query({})).findLast((tab) => tab.url === url).id"
        return int(self.inside.evaluate(find, page.url))

    def open_popup(self, page: Page) -> Page:
        """The popup for `page`, in a tab of its own: a real popup cannot be driven."""
        return self.open(f"popup.html?tab={self.tab_id(page)}")
