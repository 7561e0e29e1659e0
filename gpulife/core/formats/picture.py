"""Image files, a cell for each pixel. What stands out from the background is alive."""

from __future__ import annotations

import io
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from gpulife.core.cells.cells import Cells
from gpulife.core.formats.document import Document
from gpulife.core.formats.limits import check_side
from gpulife.core.formats.text import NotAPattern
from gpulife.core.system.errors import GpulifeError

MAGIC = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{13}\0|II[*+]\0|MM\0[*+]|P[1-6]\s+(?:#[^\r\n]*[\r\n]+){0,99}\d+\s",
    re.DOTALL,
)
MAX_PIXELS = 8192 * 8192
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "PPM")
_BLANK = "not a pattern: the picture is blank"
_TOO_LARGE = f"the picture is too large: the limit is {MAX_PIXELS:,} pixels"


def opened(data: bytes) -> Image.Image:
    """Returns the image, of which only the header has been read."""
    with decoding():
        return Image.open(io.BytesIO(data), formats=_FORMATS)


def check_size(image: Image.Image) -> None:
    if image.width * image.height > MAX_PIXELS:
        raise GpulifeError(_TOO_LARGE)
    check_side(*image.size)


def from_image(image: Image.Image) -> Document:
    with decoding():
        check_size(image)
        is_animated = getattr(image, "is_animated", False)
        notes = ["the picture has several frames; only the first was read"] if is_animated else []
        colours, opaque = _channels(image)
    if opaque.mean() < 0.9 or not border(opaque).any():  # A few clear pixels are not a background.
        alive = opaque
    elif image.format == "PPM" and image.mode == "1" and border(colours[0]).any():
        alive = colours[0] == 0  # A 1 in a Netpbm bitmap is black.
    else:
        alive = _unlike_background(colours, opaque)
        if border(alive).mean() > 0.25:
            notes.append("the picture has no clear background; if it opened inverted, give it a blank margin")
        if not alive.any() and not opaque.all():
            alive = opaque
    if not alive.any():
        raise NotAPattern(_BLANK)
    return Document(Cells.from_array(alive), warnings=tuple(notes))


def _channels(image: Image.Image) -> tuple[list[NDArray[Any]], NDArray[np.bool_]]:
    """Returns an array for each channel of colour, and an array of which pixels are opaque."""
    is_deep = image.mode.startswith(("I", "F"))
    if not image.width * image.height or (not is_deep and image.getcolors(1)):
        raise NotAPattern(_BLANK)
    if image.getexif():
        image = ImageOps.exif_transpose(image) or image
    if is_deep:  # Converting such an image would clip it to 8 bits.
        levels = np.nan_to_num(np.asarray(image, np.float32))
    elif image.mode in ("1", "L") and "transparency" not in image.info:
        levels = np.asarray(image.convert("L"))
    else:
        image = image.convert("RGBA")
        *colours, alpha = (np.asarray(image.getchannel(channel)) for channel in "RGBA")
        return colours, alpha > alpha.max() // 2
    return [levels], np.broadcast_to(True, levels.shape)


@contextmanager
def decoding() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of odd metadata, and of sizes that we refuse.
            yield
    except Image.DecompressionBombError:
        raise GpulifeError(_TOO_LARGE) from None
    except GpulifeError:
        raise
    except Exception:  # Pillow's decoders let many kinds of error out.
        raise GpulifeError("the picture is damaged or truncated") from None


def _unlike_background(colours: list[NDArray[Any]], opaque: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Returns which pixels differ clearly from the background, which is the border's median colour by
    brightness. A tightly cropped drawing can take up half of the border, so the median leans toward the
    light: in doubt, the picture is ink on paper."""
    rim = np.stack([border(channel) for channel in colours], axis=1)[border(opaque)]
    middle = min((len(rim) + math.isqrt(len(rim))) // 2, len(rim) - 1)
    background = rim[np.argsort(rim.sum(axis=1))[middle]]
    contrast = np.zeros_like(colours[0])
    for channel, level in zip(colours, background, strict=True):
        np.maximum(contrast, np.maximum(channel, level) - np.minimum(channel, level), out=contrast)
    contrast[~opaque] = 0
    alive: NDArray[np.bool_] = contrast > float(contrast.max()) / 2
    return alive


def border(pixels: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([pixels[0], pixels[-1], pixels[1:-1, 0], pixels[1:-1, -1]])
