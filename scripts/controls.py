"""Rewrites the tables of docs/controls.md from the command table."""

from pathlib import Path

from gpulife.editor.commands import help_rows

page = Path(__file__).parents[1] / "docs/controls.md"
heading = "## Every control\n"
lines = [page.read_text(encoding="utf-8").split(heading)[0] + heading]
for group, rows in help_rows().items():
    lines += [f"| {group} | |", "|---|---|", *(f"| `{keys}` | {label} |" for keys, label in rows), ""]
page.write_text("\n".join(lines), encoding="utf-8")
