"""The real server application around a scanner that goes by a few words, with faults on demand."""

import io
import json
import logging
import re
import threading
import time

from werkzeug.serving import make_server
from werkzeug.wrappers import Response

from hateblur.results import Result, Span
from hateblur_server.app import create_app
from hateblur_server.context import context
from hateblur_server.settings import Settings

PATTERNS = {
    "hate": r"(?<![^.\s])[^.\s][^.\n]{0,60}vermin[^.\n]*|vermin[^.\n]*",
    "offensive": r"piece of trash|idiot\w*|🖕",
    "profanity": r"damn",
}
HIDDEN_AT = {"light": ["hate"], "standard": ["hate", "offensive"], "strict": list(PATTERNS)}


class WordScanner:
    model_name = "words"

    def scan(self, texts, *, policy, **_):
        return [Result("clean", {"hate": 0, "offensive": 0}, self.spans(text, policy)) for text in texts]

    def spans(self, text, policy):
        return tuple(
            Span(*match.span(), category, 0.9)
            for category in HIDDEN_AT[policy.level]
            for match in re.finditer(PATTERNS[category], text)
        )


class Backend:
    def __init__(self, home, token=None):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self.app = create_app(WordScanner(), home=home, token=token)
        self.store, self.pin = context(self.app).store, context(self.app).pin
        self.open_gate = threading.Event()
        self.reset()
        self.server = make_server("127.0.0.1", 0, self, threaded=True)
        self.port = self.server.server_port
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def reset(self):
        self.away, self.scan_fault, self.scans, self.scan_times = False, None, [], []
        self.open_gate.set()
        self.pin.set(None)
        for correction in self.corrections():
            self.store.remove_correction(correction.id)
        with self.store.edit() as state:
            state.settings = Settings.default()

    def __call__(self, environ, start_response):
        reply = self.app
        if environ["PATH_INFO"] == "/v1/scan" and not self.away:
            body = environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"]))
            environ["wsgi.input"] = io.BytesIO(body)
            reply = self.scan_fault or reply
            self.scan_times.append(time.monotonic())
            self.scans.append(json.loads(body))
            self.open_gate.wait()
        response = None if self.away else Response.from_app(reply, environ, buffered=True)
        if self.away:
            environ["werkzeug.socket"].shutdown(2)
            raise ConnectionAbortedError
        return response(environ, start_response)

    def go_away(self):
        self.away = True
        self.change()  # ends the waits for a change

    def change(self, **changes):
        """Change settings as the dashboard would."""
        with self.store.edit() as state:
            for name, value in changes.items():
                owner = state.settings.profile if hasattr(state.settings.profile, name) else state.settings
                setattr(owner, name, value)

    def history(self):
        token = context(self.app).dashboard_token
        return (
            self.app.test_client().get("/v1/dashboard/history", headers={"X-Hateblur-Dashboard": token}).json
        )

    def corrections(self):
        return self.store.snapshot().corrections.items

    @property
    def revision(self):
        return self.store.snapshot().state.revision

    @property
    def texts(self):
        return [text for scan in self.scans for text in scan["texts"]]
