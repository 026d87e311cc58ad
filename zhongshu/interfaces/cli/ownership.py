"""Commands for: The owner's rights over the data: export, import and forget."""

import typer

app = typer.Typer()
