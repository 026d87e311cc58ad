"""Commands for: Plans, gaps and the understanding curve."""

import typer

app = typer.Typer()
