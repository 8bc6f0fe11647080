"""The `fnexpand` command. Each subcommand is a module that defines a command of its own name."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from fnexpand.errors import NO_ROOM, FnexpandError

COMMANDS = (
    "download",
    "tag",
    "assign",
    "propose",
    "export",
    "review",
    "merge",
    "judge",
    "coverage",
    "train",
    "evaluate",
    "analyze",
)


class _Commands(click.Group):
    """Lists the commands in the order of the work, and makes each repairable error one message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A pipe on Windows is in a code page, which lacks most letters.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except FnexpandError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # Click ends quietly when a reader such as `head` has had enough.
        except OSError as error:
            raise click.ClickException(_about(error)) from error


def _about(error: OSError) -> str:
    if error.errno in NO_ROOM:
        place = error.filename2 or error.filename or "the output, or for a temporary file"
        return f"There is no room for {place} ({error.strerror}). Free some space, and run again."
    named = error.filename and error.strerror
    return f"{error.filename}: {error.strerror}." if named else str(error)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fnexpand")
def main() -> None:
    """Find the words that FrameNet lacks, place them in frames, and export FrameNet XML."""
