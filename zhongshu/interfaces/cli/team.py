"""Commands for living with the assistant."""

import typer

from zhongshu.interfaces.cli.shell import Shell, command

app = typer.Typer()
PANEL = "Standing orders"


@command(app, panel=PANEL)
def pause(shell: Shell) -> None:
    """Stop all chasing, and every message to anyone but you. Chat is still read."""
    shell.show(shell.owned().configure(paused=True), lambda _: "Paused. `zhongshu resume` carries on.")


@command(app, panel=PANEL)
def resume(shell: Shell) -> None:
    """Carry on after a pause. What fell due meanwhile arrives once."""
    shell.show(shell.owned().configure(paused=False), lambda _: "Resumed.")
