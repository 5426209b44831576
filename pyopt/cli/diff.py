"""How `--diff` looks: highlighted by rich on a terminal, and a plain unified diff elsewhere."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from pyopt.cli.rendering import printable
from pyopt.cli.terminal import Terminal
from pyopt.pipeline.passes import Step

if TYPE_CHECKING:
    from rich.console import RenderableType

_TOTALS = ("ops fused", "ops hoisted", "bytes of intermediate tensors removed")
_STYLES = {"--- ": "bold", "+++ ": "bold", "@@": "cyan", "-": "red", "+": "green", "#": "dim"}


def show_diff(terminal: Terminal, step: Step, lines: list[str]) -> None:
    lines = [printable(line) for line in lines] or [f"# {step.name} changed nothing"]
    if not terminal.colour:
        terminal.write("\n".join(lines) + "\n")
        return
    from rich.text import Text

    text = Text()
    for line in lines:
        text.append(line, next((style for start, style in _STYLES.items() if line.startswith(start)), None))
        text.append("\n")
    _draw(terminal, text)


def show_totals(terminal: Terminal, tallies: Mapping[str, int]) -> None:
    rows = [(what, str(tallies.get(what, 0))) for what in _TOTALS]
    if not terminal.colour:
        width = max(len(what) + len(count) for what, count in rows) + 2
        terminal.write("".join(["\n", *(f"{what}{count:>{width - len(what)}}\n" for what, count in rows)]))
        return
    from rich.table import Column, Table

    table = Table(Column(), Column(justify="right", style="bold"), show_header=False)
    for row in rows:
        table.add_row(*row)
    _draw(terminal, table)


def _draw(terminal: Terminal, drawing: RenderableType) -> None:
    from rich.console import Console

    console = Console(stderr=True, force_terminal=True, color_system="standard", no_color=False)
    with console.capture() as captured:
        console.print(drawing, end="", soft_wrap=True)
    terminal.write(captured.get())
