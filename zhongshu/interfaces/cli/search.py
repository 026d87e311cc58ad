"""Commands for: Recall over confirmed entries, and search over past Facts."""

import typer

app = typer.Typer()
