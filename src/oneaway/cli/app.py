"""The `oneaway` entry point: loads the command asked for, and turns errors into one sentence."""

import sys
from importlib import import_module

import typer

from oneaway.cli import streams
from oneaway.cli.commands import COMMANDS
from oneaway.errors import InputError, UnavailableError, watching_for_ctrl_c


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("oneaway"))
        raise typer.Exit


def _root(
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version."),
) -> None:
    """Solve NYT Connections on a laptop, and test whether an ML result is real."""


def build_app(arguments: list[str]) -> typer.Typer:
    """The Typer app, holding only the command that `arguments` names, or all if they name none."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    for name in arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS:
        module, function = COMMANDS[name].split(":")
        command = getattr(import_module(f"oneaway.cli.{module}"), function)
        if hasattr(command, "for_arguments"):  # its flags depend on the solver that the arguments name
            command = command.for_arguments(arguments)
        app.command(name)(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run one command. Bad input exits 2, Ctrl-C 130, and anything else that the user can fix exits 1."""
    arguments = sys.argv[1:] if arguments is None else arguments
    streams.tolerate_any_encoding()
    try:
        with watching_for_ctrl_c():
            try:
                build_app(arguments)(arguments, prog_name="oneaway")
            finally:
                streams.flush_output()
    except KeyboardInterrupt:
        sys.exit(130)
    except (InputError, UnavailableError) as error:
        streams.print_error(str(error))
        sys.exit(2 if isinstance(error, InputError) else 1)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        sys.exit(1)
    except OSError as error:
        streams.print_error(
            f"Cannot use {error.filename}: {error.strerror}."
            if error.filename
            else f"{error.strerror or error}."
        )
        sys.exit(1)
