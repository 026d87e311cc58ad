"""Commands for: The second opinion."""

import typer

app = typer.Typer()
