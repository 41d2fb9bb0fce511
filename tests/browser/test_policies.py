"""An administrator's policy, read through `storage.managed`."""

import json
import plistlib
import re
from pathlib import Path

from hateblur_server.extension import SOURCE

from .tabs import Firefox, FirefoxTab, eventually

POLICIES = Path(__file__).parents[2] / "docs" / "policies"
FIREFOX_ID = "hateblur@hateblur.invalid"
LOCK = json.loads((POLICIES / "firefox.json").read_text())["policies"]["3rdparty"]["Extensions"][FIREFOX_ID]


def test_the_ready_files_agree_with_each_other_and_with_the_schema():
    schema = json.loads((SOURCE / "managed-schema.json").read_text())["properties"]
    assert set(LOCK) <= set(schema)
    linux = json.loads((POLICIES / "chrome-linux.json").read_text())
    assert linux["3rdparty"]["extensions"]["EXTENSION_ID"] == LOCK
    macos = plistlib.loads((POLICIES / "chrome-macos.mobileconfig").read_bytes())["PayloadContent"][1]
    assert {name: value for name, value in macos.items() if not name.startswith("Payload")} == LOCK
    registry = (POLICIES / "chrome-windows.reg").read_text().rpartition("\\policy]")[2]
    values = re.findall(r'"(\w+)"=(?:"(.*)"|dword:(\d+))', registry)
    assert {name: text or bool(int(number)) for name, text, number in values} == LOCK


def test_the_ready_lock_holds_against_the_settings_and_a_stopped_server(backend, site, tmp_path):
    # Firefox also reads managed storage from the home folder, where a test may write.
    folder = tmp_path / ".mozilla" / "managed-storage"
    folder.mkdir(parents=True)
    data = LOCK | {"server": f"http://127.0.0.1:{backend.port}", "level": "strict"}
    (folder / f"{FIREFOX_ID}.json").write_text(
        json.dumps({"name": FIREFOX_ID, "description": "", "type": "storage", "data": data})
    )
    backend.change(enabled=False, level="light", sites={"127.0.0.1": "off"})
    browser = Firefox(tmp_path, site.server_port)
    try:
        browser.start()
        tab = FirefoxTab(browser, site)
        tab.expect_in_step(backend)
        tab.show("<p><b>damn</b></p>")
        tab.expect_hidden("damn")
        tab.click("b")
        eventually(lambda: "administrator has locked this" in tab.card())
        assert tab.hidden() == ["damn"]
        for page, controls in (
            ("popup.html", "enabled, level, pause"),
            ("options.html", "server, token, save"),
        ):
            tab.goto(page)
            eventually(lambda: tab.run(f"return [{controls}].every((control) => control.disabled)"))  # noqa: B023
        backend.go_away()
        tab.show("<p>unchecked</p>")
        eventually(tab.veiled, "unchecked")
    finally:
        browser.close()
