"""One way to drive a tab, so that the same test runs in Chromium and in Firefox."""

import io
import json
import os
import shutil
import subprocess
import time

from browser_harness import COVERED, Chromium, free_port
from marionette_driver.addons import Addons
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from PIL import Image

from hateblur_server.extension import write_zip

FIREFOX_UUID = "7b1f5f0e-3c52-4f0b-9d55-0a6e1c1d2e3f"
FIREFOX_COLOURS = "browser.display.document_color_use"


def eventually(read, expected=True, seconds=20):
    """Wait for `read()` to equal `expected`. The limit is for busy machines, and is no measure of speed."""
    deadline = time.monotonic() + seconds
    while (seen := read()) != expected and time.monotonic() < deadline:
        time.sleep(0.05)
    assert seen == expected


class Tab:
    def show(self, body):
        self.goto(self.site.publish(f"<!doctype html><html lang=en><title>Test</title><body>{body}"))

    def hidden(self, looks=("blur", "bar")):
        return sorted(self.run(f"return ({COVERED})({json.dumps(looks)})"))

    def veiled(self):
        return "".join(self.hidden(["veil"]))

    def expect_hidden(self, *texts):
        eventually(self.hidden, sorted(texts))

    def click(self, selector):
        self.click_element(f"document.querySelector({json.dumps(selector)})")

    def click_element(self, expression):
        box = self.run(f"return {expression}.getBoundingClientRect().toJSON()")
        self.click_at(int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2))

    def card(self):
        return self.run("return document.querySelector('hateblur-card')?.shadowRoot.textContent ?? ''")

    def press_card_button(self, label):
        eventually(lambda: label in self.card())
        buttons = "[...document.querySelector('hateblur-card').shadowRoot.querySelectorAll('button')]"
        self.click_element(f"{buttons}.find((button) => button.textContent === {json.dumps(label)})")

    def picture(self):
        return Image.open(io.BytesIO(self.screenshot())).convert("RGB")

    def expect_in_step(self, backend):
        """Wait until the extension has heard of the latest settings."""
        eventually(lambda: self.status().get("settings", {}).get("revision"), backend.revision)
        eventually(lambda: self.status()["connection"], "online")


READ_STATUS = "chrome.storage.local.get('status').then(({ status }) => status ?? {})"


class ChromiumTab(Tab):
    def __init__(self, browser: Chromium, site):
        self.browser, self.site, self.page = browser, site, browser.context.new_page()

    def goto(self, address):
        self.page.goto(address if "://" in address else f"{self.browser.origin}/ui/{address}")

    def run(self, script):
        return self.page.evaluate(f"async () => {{ {script} }}")

    def click_at(self, x, y):
        self.page.mouse.click(x, y)

    def press(self, keys):
        self.page.keyboard.press(keys)

    def screenshot(self):
        return self.page.screenshot()

    def force_colours(self):
        self.page.emulate_media(forced_colors="active")

    def hidden_in_frame(self, index):
        return self.page.main_frame.child_frames[index].evaluate(COVERED, ["blur"])

    def status(self):
        return self.browser.inside.evaluate(READ_STATUS)

    def icon(self):
        """The badge and the title of this tab's icon."""
        read = "(tab) => Promise.all([chrome.action.getBadgeText(tab), chrome.action.getTitle(tab)])"
        return tuple(self.browser.inside.evaluate(read, {"tabId": self.browser.tab_id(self.page)}))

    def close(self):
        for page in self.browser.context.pages[1:]:
            if page != self.browser.inside:
                page.close()


class Firefox:
    def __init__(self, folder, port):
        marionette_port = free_port()
        preferences = {
            "marionette.port": marionette_port,
            "extensions.webextensions.uuids": json.dumps({"hateblur@hateblur.invalid": FIREFOX_UUID}),
            "network.dns.disabled": True,
            "network.proxy.type": 0,
        }
        lines = [
            f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in preferences.items()
        ]
        (folder / "user.js").write_text("\n".join(lines))
        program = os.environ.get("HATEBLUR_FIREFOX") or shutil.which("firefox-esr") or "firefox"
        self.process = subprocess.Popen(
            [program, "--headless", "--marionette", "--remote-allow-system-access", "--profile", folder],
            env=os.environ | {"HOME": str(folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.package = write_zip(folder, "firefox", f"http://127.0.0.1:{port}")
        self.driver = Marionette("127.0.0.1", port=marionette_port)

    def start(self):
        self.driver.start_session(timeout=90)
        self.driver.set_window_rect(width=1280, height=900)
        self.main = self.driver.current_window_handle
        Addons(self.driver).install(str(self.package), temp=True)
        eventually(lambda: len(self.driver.window_handles), 2)
        (self.inside,) = set(self.driver.window_handles) - {self.main}
        self.driver.switch_to_window(self.inside)
        eventually(lambda: self.driver.get_url().endswith("welcome.html"))
        self.driver.navigate(f"moz-extension://{FIREFOX_UUID}/ui/unlock.html")  # a page that stays idle
        self.driver.switch_to_window(self.main)

    def close(self):
        self.driver.client.close()
        self.driver.session = None
        self.process.terminate()
        self.process.wait()


class FirefoxTab(Tab):
    def __init__(self, browser: Firefox, site):
        self.browser, self.site, self.driver = browser, site, browser.driver

    def goto(self, address):
        self.driver.navigate(address if "://" in address else f"moz-extension://{FIREFOX_UUID}/ui/{address}")

    def run(self, script):
        return self.driver.execute_script(f"return (async () => {{ {script} }})()", sandbox=None)

    def click_at(self, x, y):
        pointer = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        pointer.pointer_move(x, y).pointer_down().pointer_up().perform()

    def press(self, keys):
        codes = [key.lower() if len(key) == 1 else getattr(Keys, key.upper()) for key in keys.split("+")]
        sequence = self.driver.actions.sequence("key", "keyboard")
        for code in codes:
            sequence.key_down(code)
        for code in reversed(codes):
            sequence.key_up(code)
        sequence.perform()

    def screenshot(self):
        return self.driver.screenshot(format="binary", full=False)

    def force_colours(self):
        self.driver.set_pref(FIREFOX_COLOURS, 2)

    def hidden_in_frame(self, index):
        self.driver.switch_to_frame(index)
        try:
            return self.hidden()
        finally:
            self.driver.switch_to_frame()

    def _in_extension(self, script):
        self.driver.switch_to_window(self.browser.inside, focus=False)
        try:
            return self.run(script)
        finally:
            self.driver.switch_to_window(self.browser.main)

    def status(self):
        return self._in_extension(f"return {READ_STATUS}")

    def icon(self):
        return tuple(
            self._in_extension("""const [{ id: tabId }] = await chrome.tabs.query({ active: true });
            return Promise.all([chrome.action.getBadgeText({ tabId }), chrome.action.getTitle({ tabId })])""")
        )

    def close(self):
        self.driver.clear_pref(FIREFOX_COLOURS)
        self.driver.navigate("about:blank")
