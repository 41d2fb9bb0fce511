"""The `hateblur` command. Subcommands come from the `hateblur.commands` entry points."""

from importlib.metadata import entry_points
from typing import Any

import click

from hateblur.errors import HateblurError

ENTRY_POINT_GROUP = "hateblur.commands"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(entry_points(group=ENTRY_POINT_GROUP).names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return next((point.load() for point in entry_points(group=ENTRY_POINT_GROUP, name=cmd_name)), None)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except (HateblurError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
@click.version_option(package_name="hateblur")
def main() -> None:
    """Blur hate and abuse on any page. No text leaves this machine."""
