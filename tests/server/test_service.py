"""The service managers are stand-in programs that record how they were called."""

import plistlib
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from hateblur.cli import main
from hateblur_server import service

ANALYZE = shutil.which("systemd-analyze")


@pytest.fixture
def calls(tmp_path, monkeypatch):
    programs, record = tmp_path / "bin", tmp_path / "calls"
    programs.mkdir()
    record.touch()
    for name in ("systemctl", "launchctl", "reg"):
        script = (
            f'#!/bin/sh\nprintf "%s\\n" "{name} $*" >> "{record}"\n[ -z "$REFUSE" ] || ! echo "$REFUSE" >&2\n'
        )
        (programs / name).write_text(script)
        (programs / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setattr(service, "manager", service.Systemd)
    return lambda: record.read_text().splitlines()


def hateblur_service(*arguments):
    return CliRunner().invoke(main, ["service", *arguments])


def test_systemd(calls, home):
    assert hateblur_service("install", "--port", "9000").exit_code == 0
    unit = service.Systemd().path
    assert f'ExecStart="{sys.executable}" "-P" "-m" "hateblur" "serve" "--port" "9000"\n' in unit.read_text()
    assert f'Environment="HATEBLUR_HOME={home}"\n' in unit.read_text()
    assert "no longer" in hateblur_service("uninstall").output
    assert "not installed" in hateblur_service("uninstall").output
    assert not unit.exists()
    assert [call.removeprefix("systemctl --user ") for call in calls()] == [
        "daemon-reload",
        "enable hateblur.service",
        "restart hateblur.service",
        "disable --now hateblur.service",
        "daemon-reload",
    ]


def test_an_odd_path_stays_one_word_in_a_valid_unit(calls, tmp_path):
    odd = tmp_path / 'my "100%" $HOME\nExecStop=x'
    service.Systemd().install(service.Launch(["--model", str(odd)], odd))
    unit = service.Systemd().path
    assert f'"--model" "{tmp_path}/my \\"100%%\\" $$HOME\\nExecStop=x"\n' in unit.read_text()
    if ANALYZE:
        verified = subprocess.run([ANALYZE, "verify", "--man=no", unit], capture_output=True, text=True)
        assert verified.returncode == 0 and unit.name not in verified.stderr


def test_a_refusal_is_passed_on_and_leaves_no_file(calls, monkeypatch):
    monkeypatch.setenv("REFUSE", "Failed to connect to bus")
    result = hateblur_service("install")
    assert (result.exit_code, "Failed to connect to bus" in result.output) == (1, True)
    monkeypatch.setenv("PATH", "")
    assert "has no systemctl" in hateblur_service("install").output
    assert not service.Systemd().path.exists()


def test_launchd(calls, monkeypatch, home):
    monkeypatch.setattr(service, "manager", service.Launchd)
    hateblur_service("install")
    path = service.Launchd().path
    agent = plistlib.loads(path.read_bytes())
    assert agent["ProgramArguments"][-3:] == ["serve", "--port", "8756"]
    assert (agent["RunAtLoad"], agent["EnvironmentVariables"]) == (True, {"HATEBLUR_HOME": str(home)})
    hateblur_service("uninstall")
    assert [call.split()[1] for call in calls()] == ["bootout", "bootstrap", "bootout"]
    assert not path.exists()


def test_windows(calls, monkeypatch):
    monkeypatch.setattr(service, "manager", service.WindowsStartup)
    hateblur_service("install")
    hateblur_service("uninstall")
    assert [call.split()[1] for call in calls()] == ["add", "query", "delete"]
    assert calls()[0].endswith("pythonw.exe -P -m hateblur serve --port 8756 /f")
