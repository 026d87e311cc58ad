"""Commands for: The decision ledger."""

import typer

app = typer.Typer()
