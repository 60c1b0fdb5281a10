"""The `dictation` command. Results go to standard output, and all else to standard error."""

import errno
import io
import sys
from importlib import import_module

import click

from dictation.cli.control import HELP, control_command
from dictation.cli.output import echo, enable_escapes, give_up_output, print_error
from dictation.errors import DictationError

# Each is in a module of its name, which is imported only when it is needed.
_HEAVY_COMMANDS = ("listen", "transcribe", "serve", "polish", "hotwords", "models", "doctor")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*HELP, *_HEAVY_COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _HEAVY_COMMANDS:
            found: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
            return found
        return control_command(cmd_name) if cmd_name in HELP else None


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("--background", is_flag=True, help="Start in the tray, without the window.")
@click.version_option(package_name="dictation")
@click.pass_context
def command(context: click.Context, background: bool) -> None:
    """Offline dictation. With no command, starts the app or shows its window."""
    if context.invoked_subcommand is None:
        from dictation.ui.launch import run_app  # late: the terminal needs no Qt

        context.exit(run_app(background))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    enable_escapes()
    try:
        sys.exit(command(prog_name="dictation", standalone_mode=False))
    except click.ClickException as error:
        error.show(message := io.StringIO())
        echo(message.getvalue(), err=True, nl=False)  # it may quote an argument
        sys.exit(error.exit_code)
    except click.Abort:
        echo("Aborted!", err=True)
    except DictationError as error:
        print_error(error)
    except OSError as error:  # from what prints without `echo`, such as --help
        if error.errno != errno.ENOSPC:
            raise
        print_error(give_up_output(error))
    sys.exit(1)
