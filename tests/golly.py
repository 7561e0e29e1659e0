"""bgolly as an oracle. Its files are written and read here without gpulife."""

import re
import subprocess

import numpy as np


def step(folder, cells, generations, rule, edges):
    """The cells on their bounded grid, and bgolly's own spelling of the rule."""
    height, width = cells.shape
    body = "$\n".join("".join("bo"[int(cell)] for cell in row) for row in cells)
    grid = f"{'T' if edges == 'wrap' else 'P'}{width},{height}"
    (folder / "in.rle").write_text(f"x = {width}, y = {height}, rule = {rule}:{grid}\n{body}!\n")
    # Of the formats that bgolly writes, only macrocell keeps the position.
    command = ["bgolly", "-q", "-q", "-a", "HashLife", "-m", str(generations), "-o", "out.mc", "in.rle"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    text = (folder / "out.mc").read_text()
    nodes = [None]
    for line in text.splitlines():
        if line[0] in ".*$":
            rows = (line.split("$") + [""] * 8)[:8]
            nodes.append(np.array([[char == "*" for char in row.ljust(8)] for row in rows]))
        elif line[0].isdigit():
            level, *children = map(int, line.split())
            empty = np.zeros((1 << level - 1,) * 2, bool)
            quarters = [nodes[child] if child else empty for child in children]
            nodes.append(np.block([quarters[:2], quarters[2:]]))
    plane = np.pad(nodes[-1] if len(nodes) > 1 else np.zeros((2, 2), bool), max(width, height))
    left, top = len(plane) // 2 - width // 2, len(plane) // 2 - 1 - height // 2
    return plane[top : top + height, left : left + width], re.search(r"#R ([^:]+)", text)[1]
