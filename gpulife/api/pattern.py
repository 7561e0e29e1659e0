"""The public face of a pattern."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from typing import Any, Literal

from numpy.typing import ArrayLike, NDArray
from PIL import Image

from gpulife.api import arrays, contexts
from gpulife.core import formats
from gpulife.core.cells.cells import Cells
from gpulife.core.formats import Document, picture
from gpulife.core.objects import sparse
from gpulife.core.objects.identity import Identity, identify
from gpulife.core.options.parsing import whole
from gpulife.core.rules.rule import LIFE, Rule, tables_of
from gpulife.core.storage import sources
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import complete
from gpulife.gpu.engine import GridOptions, open_board


class Pattern:
    """Live cells, cropped to their bounding box, and the rule that they are meant for."""

    def __init__(self, document: Document) -> None:
        if not isinstance(document, Document):
            raise GpulifeError("make a pattern with Pattern.load, parse, from_array or from_points")
        self._document = document

    @classmethod
    def load(cls, name_or_path: str | os.PathLike[str]) -> Pattern:
        """A bundled pattern, an apgcode, or a file in any format that gpulife reads."""
        return cls._warning_of(sources.as_document(sources.load(name_or_path)))

    @classmethod
    def parse(cls, text: str | bytes) -> Pattern:
        """The contents of a pattern file, or a paste."""
        if not isinstance(text, str | bytes):
            raise GpulifeError(f"a pattern is parsed from str or bytes, not from {type(text).__name__}")
        return cls._warning_of(formats.parse(text, "pattern text"))

    @classmethod
    def from_array(
        cls, cells: ArrayLike | Image.Image, rule: str | Rule = "B3/S23", *, states: bool = False
    ) -> Pattern:
        """A 2-D array, indexed [y, x], in which all but 0 is alive, or with `states` each cell's state.
        A picture is read as its file would be."""
        rule = Rule.parse(rule)
        if isinstance(cells, Image.Image) and not states:
            return cls._warning_of(replace(picture.from_image(cells), rule=rule))
        return cls(Document(arrays.cells_of(arrays.as_array(cells, rule if states else None), states), rule))

    @classmethod
    def from_points(cls, points: Iterable[tuple[int, int]], rule: str | Rule = "B3/S23") -> Pattern:
        """Any iterable of (x, y)."""
        return cls(Document(arrays.cells_at(points), Rule.parse(rule)))

    @classmethod
    def _warning_of(cls, document: Document) -> Pattern:
        for message in document.warnings:
            warnings.warn(message, stacklevel=3)
        return cls(document)

    @property
    def name(self) -> str:
        return self._document.name

    @property
    def rule(self) -> Rule:
        """Life, unless the file names another."""
        return self._document.rule or LIFE

    @property
    def population(self) -> int:
        return self._document.cells.population

    @property
    def width(self) -> int:
        return self._document.cells.width

    @property
    def height(self) -> int:
        return self._document.cells.height

    def to_array(self, *, states: bool = False) -> NDArray[Any]:
        """Indexed [y, x]. It is True for every state but 0, or with `states` has Golly's numbers."""
        return self._document.cells.to_array(states)

    def rotated(self, turns: int = 1) -> Pattern:
        """By quarter turns clockwise."""
        cells = self._document.cells
        for _ in range(whole("turns", turns) % 4):
            cells = cells.transposed().flipped_x()
        return self._with(cells)

    def flipped(self, axis: Literal["x", "y"] = "x") -> Pattern:
        """Left to right for "x", and top to bottom for "y"."""
        if axis not in ("x", "y"):
            raise GpulifeError(f"flip by 'x', left to right, or by 'y', top to bottom; not by {axis!r}")
        cells = self._document.cells
        return self._with(cells.flipped_x() if axis == "x" else cells.flipped_y())

    def advanced(self, n: int = 1) -> Pattern:
        """n generations on, on an endless plane and in its own rule."""
        n = whole("the number of generations", n, least=0)
        cells, rule = self._document.cells, self.rule
        if rule.states == 2 and len(tables_of(rule)) == 1:
            return self._with(_advanced_on_host(cells, rule, n), n)
        start = Document(cells, rule, generation=self._document.generation)
        with contexts.using(None) as gpu, closing(complete(open_board(gpu, start, GridOptions()))) as board:
            complete(board.advance(n))
            return self._with(Cells.from_tiles(board.read()), n)

    def identify(self, max_generations: int = 50_000) -> Identity | None:
        """What it is, or when it settles, on an endless plane. None if that is still undecided."""
        limit = whole("max_generations", max_generations, least=0)
        return complete(identify(self._document.cells, self.rule, limit))

    def _with(self, cells: Cells, later: int = 0) -> Pattern:
        """It keeps count of the generation, because a rule with B0 steps odd and even ones differently."""
        return Pattern(
            Document(cells, self.rule, generation=self._document.generation + later, name=self.name)
        )

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<Pattern{name}: {self.population} cells, {self.width}x{self.height}, {self.rule}>"


def _advanced_on_host(cells: Cells, rule: Rule, generations: int) -> Cells:
    """Goes in stretches that double. Once one comes back to its first shape, it skips whole cycles."""
    stretch = 1
    while generations:
        if max(cells.width, cells.height) + stretch >= sparse.FURTHEST:
            raise GpulifeError(
                f"the pattern is too large to advance: the limit is {sparse.FURTHEST:,} cells a side"
            )
        first = keys = sparse.keys_of(cells)
        for done in range(1, stretch + 1):
            keys, generations = complete(sparse.step(keys, rule)), generations - 1
            if sparse.same_shape(keys, first):
                generations %= done
            if not generations:
                break
        cells, stretch = sparse.cells_of(keys), 2 * stretch
    return cells
