"""Commands that run a server."""

import typer

app = typer.Typer()
