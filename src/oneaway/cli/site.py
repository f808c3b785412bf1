"""`oneaway site`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer


def site(folder: Annotated[Path, typer.Argument(help="A new folder, or one with an earlier site.")]) -> None:
    """Write the page as a static site, which runs the solver in the browser and works offline."""
    from oneaway.web.site import write_site

    size = write_site(folder)
    typer.echo(f"Wrote {size / 1e6:.0f} MB to {folder}. Put it on any static host with HTTPS.")
    typer.echo(f"To try it here: python -m http.server --bind 127.0.0.1 -d {shlex.quote(str(folder))}")
