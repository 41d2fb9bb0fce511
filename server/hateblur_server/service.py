"""Start the server at log-in: a systemd user unit, a launchd agent, or a Windows start-up entry."""

import os
import plistlib
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from hateblur.errors import HateblurError

LAUNCHD_LABEL = "hateblur.server"
WINDOWS_RUN_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run"


@dataclass(frozen=True)
class Launch:
    """What to run, and on which data folder."""

    arguments: list[str]
    home: Path

    def command(self, python: str = sys.executable) -> list[str]:
        # -P: a folder named hateblur in the working directory must not shadow the package.
        return [python, "-P", "-m", "hateblur", "serve", *self.arguments]


class Systemd:
    def __init__(self) -> None:
        self.path = platformdirs.user_config_path() / "systemd/user/hateblur.service"

    def install(self, launch: Launch) -> str:
        command = " ".join(_unit_quoted(word).replace("$", "$$") for word in launch.command()[1:])
        unit = (
            "[Unit]\nDescription=hateblur server\nStartLimitIntervalSec=120\nStartLimitBurst=10\n\n"
            f"[Service]\nExecStart={_unit_quoted(launch.command()[0])} {command}\n"
            f"Environment={_unit_quoted(f'HATEBLUR_HOME={launch.home}')}\n"
            "Restart=on-failure\nRestartSec=2\nKillMode=mixed\n\n"
            "[Install]\nWantedBy=default.target\n"
        )
        steps = (["daemon-reload"], ["enable", self.path.name], ["restart", self.path.name])
        _write_and_run(self.path, unit.encode(), [["systemctl", "--user", *step] for step in steps])
        return f"Installed {self.path}. Its log: journalctl --user -u hateblur"

    def uninstall(self) -> bool:
        if not self.path.exists():
            return False
        _run(["systemctl", "--user", "disable", "--now", self.path.name])
        self.path.unlink()
        _run(["systemctl", "--user", "daemon-reload"])
        return True


class Launchd:
    def __init__(self) -> None:
        self.path = Path.home() / f"Library/LaunchAgents/{LAUNCHD_LABEL}.plist"
        self._domain = f"gui/{os.getuid()}"

    def install(self, launch: Launch) -> str:
        log = launch.home / "server.log"
        agent = {
            "Label": LAUNCHD_LABEL,
            "ProgramArguments": launch.command(),
            "EnvironmentVariables": {"HATEBLUR_HOME": str(launch.home)},
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "ProcessType": "Interactive",  # otherwise macOS throttles the model
            "StandardErrorPath": str(log),
        }
        launch.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._stop()
        _write_and_run(
            self.path, plistlib.dumps(agent), [["launchctl", "bootstrap", self._domain, str(self.path)]]
        )
        return f"Installed {self.path}. Its log: {log}"

    def uninstall(self) -> bool:
        if not self.path.exists():
            return False
        self._stop()
        self.path.unlink()
        return True

    def _stop(self) -> None:
        with suppress(HateblurError):  # it fails if the agent is not loaded
            _run(["launchctl", "bootout", f"{self._domain}/{LAUNCHD_LABEL}"])


class WindowsStartup:
    """The user's Run key, which unlike a scheduled task needs no administrator."""

    def install(self, launch: Launch) -> str:
        windowless = str(Path(sys.executable).with_name("pythonw.exe"))
        line = subprocess.list2cmdline(launch.command(windowless))
        _run(["reg", "add", WINDOWS_RUN_KEY, "/v", "hateblur", "/t", "REG_SZ", "/d", line, "/f"])
        return f"Added hateblur to {WINDOWS_RUN_KEY}. Until you next log in, run `hateblur serve`."

    def uninstall(self) -> bool:
        try:
            _run(["reg", "query", WINDOWS_RUN_KEY, "/v", "hateblur"])
        except HateblurError:
            return False
        _run(["reg", "delete", WINDOWS_RUN_KEY, "/v", "hateblur", "/f"])
        return True


def manager() -> Systemd | Launchd | WindowsStartup:
    managers: dict[str, type[Launchd | WindowsStartup]] = {"darwin": Launchd, "win32": WindowsStartup}
    return managers.get(sys.platform, Systemd)()


def _unit_quoted(word: str) -> str:
    for plain, escaped in (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("\r", "\\r"), ("%", "%%")):
        word = word.replace(plain, escaped)
    return f'"{word}"'


def _write_and_run(path: Path, content: bytes, commands: list[list[str]]) -> None:
    """If a command fails, the file is put back as it was."""
    before = path.read_bytes() if path.exists() else None
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    try:
        for command in commands:
            _run(command)
    except HateblurError:
        if before is None:
            path.unlink()
        else:
            path.write_bytes(before)
        raise


def _run(command: list[str]) -> None:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except FileNotFoundError as error:
        message = f"This system has no {command[0]}. Add `hateblur serve` to your start-up programs instead."
        raise HateblurError(message) from error
    if done.returncode:
        raise HateblurError(f"`{' '.join(command)}` failed: {(done.stderr or done.stdout).strip()}")
