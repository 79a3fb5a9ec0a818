"""The `linecut` command."""

import errno
import os
import pkgutil
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from linecut.errors import LinecutError
from linecut_app import commands
from linecut_app.stopping import Stopped, stoppable
from linecut_app.terminal import note


class _Commands(click.Group):
    """Each module in `commands` holds the command of its name, and is imported only when that is wanted."""

    def list_commands(self, context: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(context):
            return None
        return getattr(import_module(f"{commands.__name__}.{name}"), name)

    def invoke(self, context: click.Context) -> Any:
        try:
            with stoppable():
                return super().invoke(context)
        except Stopped as stop:
            _last_words("Stopped. What was finished is kept.")
            return context.exit(stop.status)
        except click.UsageError as error:
            _last_words(error.format_message())
        except LinecutError as error:
            _last_words(str(error))
        except BrokenPipeError:  # click ends quietly, as `| head` expects
            raise
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            _last_words(f"Cannot write {error.filename or 'the output'}: {error.strerror}.")
        return context.exit(2)


def _last_words(sentence: str) -> None:
    with suppress(OSError):  # the terminal is gone, or the log is on the full disk
        note(sentence)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # or Python would try again on its way out, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="linecut")
def main() -> None:
    """Cut a dialogue scene from its screenplay and takes, into an editable timeline."""
