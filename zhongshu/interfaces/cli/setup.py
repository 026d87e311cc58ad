"""Setting up, and checking the set-up."""

import typer

app = typer.Typer()
