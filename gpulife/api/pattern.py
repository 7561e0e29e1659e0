"""`Pattern`, the public class for a set of live cells that is on no board."""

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
from gpulife.core.formats import Document, halftone, picture
from gpulife.core.objects import sparse
from gpulife.core.objects.identity import Identity, identify
from gpulife.core.options.parsing import whole
from gpulife.core.rules.rule import LIFE, Rule, tables_of
from gpulife.core.storage import sources
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import complete
from gpulife.gpu.engine import GridOptions, open_board


class Pattern:
    """Live cells, cropped to their bounding box, and the rule that they are meant for.

    Make one with `Pattern.load`, `parse`, `from_array` or `from_points`, and put it on a board with
    `Life.stamp`. A pattern never changes: `rotated`, `flipped` and `advanced` return new ones. Only
    `advanced` ever needs a GPU.
    """

    def __init__(self, document: Document) -> None:
        """Is for gpulife's own use. Call `Pattern.load`, `parse`, `from_array` or `from_points` instead.

        Args:
            document: The cells and their rule, as one of gpulife's readers gives them.

        Raises:
            GpulifeError: If it is given anything else.
        """
        if not isinstance(document, Document):
            raise GpulifeError("make a pattern with Pattern.load, parse, from_array or from_points")
        self._document = document

    @classmethod
    def load(cls, name_or_path: str | os.PathLike[str]) -> Pattern:
        """Loads a pattern. A note on how a file was read is issued as a Python warning.

        Args:
            name_or_path: The name of a bundled pattern such as "glider", an apgcode, or the path of a file in
                any format that gpulife reads. A bundled name wins over a file of that name, which "./name"
                opens.

        Returns:
            The pattern.

        Raises:
            GpulifeError: If there is no such pattern, or the file cannot be read.
        """
        return cls._warning_of(sources.as_document(sources.load(name_or_path)))

    @classmethod
    def parse(cls, text: str | bytes) -> Pattern:
        """Reads a pattern from text. A note on how it was read is issued as a Python warning.

        Args:
            text: The contents of a pattern file or a paste, as str or bytes, in any format that gpulife
                reads.

        Returns:
            The pattern.

        Raises:
            GpulifeError: If `text` is not str or bytes, or cannot be read as a pattern.
        """
        if not isinstance(text, str | bytes):
            raise GpulifeError(f"a pattern is parsed from str or bytes, not from {type(text).__name__}")
        return cls._warning_of(formats.parse(text, "pattern text"))

    @classmethod
    def from_array(
        cls, cells: ArrayLike | Image.Image, rule: str | Rule = "B3/S23", *, states: bool = False
    ) -> Pattern:
        """Makes a pattern from an array or a picture.

        Args:
            cells: A 2-D array, indexed [y, x], in which all but 0 is alive, or a Pillow image, which is read
                as its file would be.
            rule: A `Rule`, or its spelling or name.
            states: If true, each element of the array is its cell's state under a Generations rule.

        Returns:
            The pattern, cropped to its live cells.

        Raises:
            GpulifeError: If the rule is not valid, or `cells` is not a 2-D array of numbers or holds a state
                that the rule lacks. A list of (x, y) points is refused too: give that to `from_points`.
        """
        rule = Rule.parse(rule)
        if isinstance(cells, Image.Image) and not states:
            return cls._warning_of(replace(picture.from_image(cells), rule=rule))
        array = arrays.as_array(cells, states_of=rule if states else None)
        return cls(Document(arrays.cells_of(array, states), rule))

    @classmethod
    def from_image(
        cls,
        image: str | os.PathLike[str] | Image.Image,
        width: int | None = None,
        *,
        dither: bool = False,
        invert: bool = False,
    ) -> Pattern:
        """Makes a pattern of a picture, turned upright as its EXIF data says.

        Args:
            image: A Pillow image, which is left as it is, or the path of a file.
            width: Its width in cells. By default each pixel is a cell.
            dither: If true, the brighter a part is, the more of its cells are alive. Otherwise the cells are
                what stands out from the background.
            invert: Swaps the live cells and the dead ones.

        Raises:
            GpulifeError: If the file is no picture or is damaged, or the pattern would be too large.
        """
        cells_across = None if width is None else whole("width", width, least=1)
        if isinstance(image, Image.Image):
            with picture.decoding():
                image.load()  # Otherwise it might be decoded smaller, for good.
        elif not isinstance(image, str | os.PathLike):
            raise GpulifeError(f"an image is a Pillow image or a path, not {type(image).__name__}")
        elif not (opened := sources.image_at(image)):
            raise GpulifeError(f"{os.fspath(image)} is not a picture")
        else:
            image = opened
        return cls._warning_of(halftone.document_of(image, cells_across, dither, invert))

    @classmethod
    def from_points(cls, points: Iterable[tuple[int, int]], rule: str | Rule = "B3/S23") -> Pattern:
        """Makes a pattern from the positions of its live cells.

        Args:
            points: Any iterable of (x, y) pairs of whole numbers. y grows downward.
            rule: A `Rule`, or its spelling or name.

        Returns:
            The pattern, cropped to its live cells.

        Raises:
            GpulifeError: If the points are not pairs of whole numbers or lie too far apart, or the rule is
                not valid.
        """
        return cls(Document(arrays.cells_at(points), Rule.parse(rule)))

    @classmethod
    def _warning_of(cls, document: Document) -> Pattern:
        """Makes a pattern, and issues the reader's notes as warnings from the user's own line."""
        for message in document.warnings:
            warnings.warn(message, stacklevel=3)
        return cls(document)

    @property
    def name(self) -> str:
        """The name that the pattern's file gives it, or "" if it has none."""
        return self._document.name

    @property
    def rule(self) -> Rule:
        """The `Rule` that the pattern is meant for. It is Life, B3/S23, unless another was named."""
        return self._document.rule or LIFE

    @property
    def population(self) -> int:
        """The number of cells that are not dead. Under a Generations rule, dying cells count too."""
        return self._document.cells.population

    @property
    def width(self) -> int:
        """The number of columns in the pattern's bounding box, or 0 if it is empty."""
        return self._document.cells.width

    @property
    def height(self) -> int:
        """The number of rows in the pattern's bounding box, or 0 if it is empty."""
        return self._document.cells.height

    def to_array(self, *, states: bool = False) -> NDArray[Any]:
        """Copies the pattern's cells into an array.

        Args:
            states: If true, the array holds each cell's state, as Golly numbers them.

        Returns:
            An array of shape (height, width). It is a bool array that is True for every state but 0, or with
            `states` a uint8 array of the states.

        Raises:
            GpulifeError: If the bounding box has more than 2**30 cells.
        """
        return self._document.cells.to_array(states)

    def rotated(self, turns: int = 1) -> Pattern:
        """Turns the pattern clockwise.

        Args:
            turns: The number of quarter turns. A negative number turns it anticlockwise.

        Returns:
            A new pattern.

        Raises:
            GpulifeError: If `turns` is not a whole number.
        """
        cells = self._document.cells
        for _ in range(whole("turns", turns) % 4):
            cells = cells.transposed().flipped_x()
        return self._with(cells)

    def flipped(self, axis: Literal["x", "y"] = "x") -> Pattern:
        """Mirrors the pattern.

        Args:
            axis: "x" to swap left and right, or "y" to swap top and bottom.

        Returns:
            A new pattern.

        Raises:
            GpulifeError: If `axis` is neither "x" nor "y".
        """
        if axis not in ("x", "y"):
            raise GpulifeError(f"flip by 'x', left to right, or by 'y', top to bottom; not by {axis!r}")
        cells = self._document.cells
        return self._with(cells.flipped_x() if axis == "x" else cells.flipped_y())

    def advanced(self, n: int = 1) -> Pattern:
        """Steps the pattern under its own rule, on an endless plane.

        This runs on the CPU, and skips the cycles of an oscillator or ship. Only a rule with dying states, or
        with B0 and without S8, needs a GPU. For a large pattern, an open `Life` is faster.

        Args:
            n: The number of generations, from 0 up.

        Returns:
            A new pattern, as it is `n` generations later.

        Raises:
            GpulifeError: If `n` is not a whole number from 0 up, the pattern grows too large, or it needs a
                GPU and OpenGL is not available.
        """
        n = whole("the number of generations", n, least=0)
        cells, rule = self._document.cells, self.rule
        if rule.states == 2 and len(tables_of(rule)) == 1:
            return self._with(_advanced_on_host(cells, rule, n), n)
        start = Document(cells, rule, generation=self._document.generation)
        with contexts.using(None) as gpu, closing(complete(open_board(gpu, start, GridOptions()))) as board:
            complete(board.advance(n))
            return self._with(Cells.from_tiles(board.read()), n)

    def identify(self, max_generations: int = 50_000) -> Identity | None:
        """Finds what the pattern is, or when it settles, by stepping it on an endless plane.

        Args:
            max_generations: The most generations to step. A pattern that keeps growing is given up sooner.

        Returns:
            The pattern's identity, or None if that is still undecided. Its `lifespan` is the first generation
            with only still lifes, oscillators and escaping ships, and `escaping` lists those ships. Its
            `apgcode`, `period` and `displacement` (dx, dy) are None unless the pattern repeats from
            generation 0. It also has a `name` (or None), and a `caption` that says all this in words.

        Raises:
            GpulifeError: If `max_generations` is not a whole number from 0 up, or objects cannot be named
                under the rule, as under a Generations rule.
        """
        limit = whole("max_generations", max_generations, least=0)
        return complete(identify(self._document.cells, self.rule, limit))

    def _with(self, cells: Cells, later: int = 0) -> Pattern:
        """Returns a pattern of other cells, `later` generations on, with this one's rule and name.

        The generation is counted because a rule with B0 may step odd and even generations differently.
        """
        generation = self._document.generation + later
        return Pattern(Document(cells, self.rule, generation=generation, name=self.name))

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<Pattern{name}: {self.population} cells, {self.width}x{self.height}, {self.rule}>"


def _advanced_on_host(cells: Cells, rule: Rule, generations: int) -> Cells:
    """Returns the cells so many generations on, as stepped by the CPU.

    It steps in stretches that double in length. When the cells come back to the shape with which a stretch
    began, they are in a cycle, so all the whole cycles that remain are skipped.
    """
    stretch = 1
    while generations:
        if max(cells.width, cells.height) + stretch >= sparse.FURTHEST:
            raise GpulifeError(
                f"the pattern is too large to advance: the limit is {sparse.FURTHEST:,} cells a side"
            )
        first = keys = sparse.keys_of(cells)
        for done in range(1, stretch + 1):
            keys = complete(sparse.step(keys, rule))
            generations -= 1
            if sparse.same_shape(keys, first):
                generations %= done
            if not generations:
                break
        cells = sparse.cells_of(keys)
        stretch *= 2
    return cells
