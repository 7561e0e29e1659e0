"""Pictures as cells at any width: by a threshold, or dithered so that greys become densities."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from gpulife.core.cells.cells import Cells
from gpulife.core.formats import picture
from gpulife.core.formats.document import Document
from gpulife.core.system.errors import GpulifeError

_KEPT_SIDE = 4096  # pixels, of a picture that is held to be scaled again and again
_JUDGED_SIDE = 512  # pixels, of the copy by which a photograph is told from a drawing
_LEAST_SHADING = 0.02  # of the picture


@dataclass(frozen=True)
class Halftone:
    image: Image.Image  # It is upright, and of mode L.
    size: int  # its width in cells
    dither: bool = False
    invert: bool = False  # Without this, what is bright is alive.
    threshold: float = 0.5  # This brightness gives a live cell, or when dithered a live cell in two.

    @classmethod
    def of(
        cls, image: Image.Image, width: int | None = None, dither: bool = False, invert: bool = False
    ) -> Halftone:
        """Undithered, what stands out from the background is alive, as when a picture is opened as it is."""
        grey, is_cut_out = _grey(image, width)
        is_on_light = not (dither or is_cut_out) and _is_on_light(grey)
        return cls(
            grey if dither else ImageOps.autocontrast(grey),
            width or grey.width,
            dither,
            invert != is_on_light,
        )

    @classmethod
    def to_hold(cls, image: Image.Image, room: tuple[int, int]) -> Halftone:
        """Returns it as a stamp that fits so many cells. A photograph is dithered, and a drawing is not
        enlarged."""
        grey, is_cut_out = _grey(image, _KEPT_SIDE // 2)
        grey.thumbnail((_KEPT_SIDE, _KEPT_SIDE))
        grey = ImageOps.autocontrast(grey)
        width = max(1, min(room[0], room[1] * grey.width // grey.height))
        if _is_photograph(grey):
            return cls(grey, width, dither=True)
        return cls(grey, min(width, grey.width), invert=not is_cut_out and _is_on_light(grey))

    def cells(self) -> Cells:
        size = self.size, max(1, round(self.size * self.image.height / self.image.width))
        if size[0] * size[1] > picture.MAX_PIXELS:
            raise GpulifeError(
                f"a picture of {size[0]:,} × {size[1]:,} cells is too large: "
                f"the limit is {picture.MAX_PIXELS:,}"
            )
        scaled = self.image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
        levels = np.interp(np.arange(256), (0, 255 * self.threshold, 255), (0, 127.5, 255))
        toned = scaled.point(np.rint(255 - levels if self.invert else levels).astype(int).tolist())
        method = Image.Dither.FLOYDSTEINBERG if self.dither else Image.Dither.NONE
        return Cells.from_array(np.asarray(toned.convert("1", dither=method)))


def document_of(
    image: Image.Image, width: int | None = None, dither: bool = False, invert: bool = False
) -> Document:
    """With no option, each pixel is a cell."""
    if not (width or dither or invert):
        return picture.from_image(image)
    return Document(Halftone.of(image, width, dither, invert).cells())


def _grey(image: Image.Image, least_side: int | None) -> tuple[Image.Image, bool]:
    """Returns its brightness, upright, and whether it has a clear background. A JPEG that is far larger than
    needed is decoded at a fraction of its size, which is many times as quick."""
    with picture.decoding():
        picture.check_size(image)
        if least_side:
            image.draft("L", (least_side, least_side))
        upright = ImageOps.exif_transpose(image) or image
        if upright.mode.startswith(("I", "F")):  # Converting such an image would clip it to 8 bits.
            levels = np.nan_to_num(np.asarray(upright, np.float32)).clip(0)
            return Image.fromarray((levels * (255 / (levels.max() or 1))).astype(np.uint8)), False
        if not upright.has_transparency_data:
            return upright.convert("L"), False
        grey, alpha = upright.convert("RGBA").convert("LA").split()
    is_clear = np.asarray(alpha) < 128
    if is_clear.mean() < 0.1:
        return grey, False
    # A shape of one dark colour on nothing would vanish, so its outline is all that counts.
    is_dark = np.asarray(grey)[~is_clear].max(initial=0) < 128
    return alpha if is_dark else Image.composite(grey, Image.new("L", grey.size), alpha), True


def _is_photograph(grey: Image.Image) -> bool:
    """A drawing has two tones, and greys only along its edges. So edges are left out, and what counts is how
    much has neither of the two commonest tones."""
    small = grey.reduce(-(-max(grey.size) // _JUDGED_SIDE))
    brightest, darkest = (
        np.asarray(small.filter(kind(3))) for kind in (ImageFilter.MaxFilter, ImageFilter.MinFilter)
    )
    levels = np.asarray(small)
    tones = np.bincount(levels[brightest - darkest < 48] // 32, minlength=8)
    return bool(np.sort(tones)[:-2].sum() > _LEAST_SHADING * levels.size)


def _is_on_light(grey: Image.Image) -> bool:
    levels = np.asarray(grey)
    return bool(np.median(picture.border(levels)) >= (int(levels.min()) + int(levels.max())) / 2)
