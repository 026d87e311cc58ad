"""Commands for: People, and the hypotheses about them."""

import typer

app = typer.Typer()
