"""The worker, for many machines."""

import typer

app = typer.Typer()
