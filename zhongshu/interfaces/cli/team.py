"""Commands for living with the assistant."""

import typer

app = typer.Typer()
