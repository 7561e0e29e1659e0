"""Words as cells, in the font that the window uses."""

import math
import unicodedata
import warnings
from dataclasses import dataclass
from functools import lru_cache

import font_source_sans_pro
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.figures import sprayed
from gpulife.core.system.errors import GpulifeError

SMALLEST, LARGEST = 5, 10_000  # the font's size, in cells
LONGEST = 1000  # characters
_MOST_CELLS = 2**27  # in the rectangle around the words
_BOLD_FROM = 24  # At smaller sizes, bold letters run together.
_NO_LETTER = "\uffff"  # No font has it, so it is drawn as every missing letter is.


@dataclass(frozen=True)
class Lettering:
    text: str
    size: int
    density: float = 1  # Below 1, the letters are filled with soup.

    def cells(self) -> Cells:
        if not SMALLEST <= self.size <= LARGEST:
            raise GpulifeError(f"words are {SMALLEST} to {LARGEST:,} cells high, not {self.size:,}")
        text, font = checked(self.text), _font(self.size)
        measuring = ImageDraw.Draw(Image.new("1", (1, 1)))
        spacing = self.size // 4
        left, top, right, bottom = measuring.textbbox((0, 0), text, font, spacing=spacing, align="center")
        size = math.ceil(right - left) + 2, math.ceil(bottom - top) + 2
        if size[0] * size[1] > _MOST_CELLS:
            raise GpulifeError(f"these words would be {size[0]:,} × {size[1]:,} cells, which is too many")
        image = Image.new("1", size)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            ImageDraw.Draw(image).text((1 - left, 1 - top), text, 1, font, spacing=spacing, align="center")
        cells = Cells.from_array(np.asarray(image)).at_origin()
        return cells if self.density == 1 else sprayed(cells, self.density, seed=0)


def checked(text: str) -> str:
    """Returns the text as it will be drawn, or raises if it cannot be."""
    text = unicodedata.normalize(
        "NFC", "\n".join(" ".join(line.split()) for line in text.strip().splitlines())
    )
    if not 1 <= len(text) <= LONGEST:
        raise GpulifeError(f"words have 1 to {LONGEST:,} characters, not {len(text):,}")
    missing = [
        letter
        for letter in dict.fromkeys(text)
        if not letter.isspace() and _glyph(letter) == _glyph(_NO_LETTER)
    ]
    if missing:
        names = ", ".join(
            f"U+{ord(letter):04X} {unicodedata.name(letter, '')}".strip() for letter in missing[:3]
        )
        raise GpulifeError(f"the font has no letter for {names}{' and others' if missing[3:] else ''}")
    return text


@lru_cache(maxsize=4)
def _font(size: int) -> ImageFont.FreeTypeFont:
    name = "SourceSansProBold" if size >= _BOLD_FROM else "SourceSansPro"
    return ImageFont.truetype(
        font_source_sans_pro.font_files_ttf[name], size, layout_engine=ImageFont.Layout.BASIC
    )


@lru_cache(maxsize=1024)
def _glyph(letter: str) -> bytes:
    return bytes(_font(_BOLD_FROM).getmask(letter))
