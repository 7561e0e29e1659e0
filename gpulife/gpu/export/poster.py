"""Makes a poster, which is the screen's picture with several times the pixels. Scaled down, it looks like
the screenshot."""

import math
from contextlib import closing

from PIL import Image, ImageChops

from gpulife.core.cells.geometry import Rect
from gpulife.core.cells.shapes import laps_on
from gpulife.core.system.jobs import Job
from gpulife.core.view.camera import Camera
from gpulife.core.view.look import Look
from gpulife.gpu.export.offscreen import OffscreenRenderer, parts_of
from gpulife.gpu.picture.picture import Picture

_TIMES = 4  # A poster's side is up to so many times the window's.
_LONGEST = 12288  # pixels
_CLOSE_UP = 8  # With so many pixels a cell or more, a selection is not drawn as it looks from afar.
_STRIP = 256  # A square of so many of the screen's pixels a side is matched without a pause.


def poster(picture: Picture, look: Look, camera: Camera, selection: Rect | None) -> Job[Image.Image]:
    """Returns a poster of the selection, or of the view if there is none. A selection may lie across the
    seam of a torus."""
    screen, times = _screen_to_match(camera.panned(0, 0), selection)
    laps = laps_on(selection, picture.board.grid) if selection and picture.board.grid.wraps else []
    if not any(any(shift) for _, shift in laps):
        return (yield from _enlarged(picture, look, screen, times))
    whole = Image.new("RGB", (screen.width * times, screen.height * times))
    for piece, (dx, dy) in laps:
        left, top, width, height = Camera(1, 1, screen.scale).pixels_of(piece)
        part = yield from _enlarged(picture, look, Camera(width, height, screen.scale, left, top), times)
        x, y = left - dx * screen.scale - screen.left, top - dy * screen.scale - screen.top
        whole.paste(part, (round(x) * times, round(y) * times))
    return whole


def _enlarged(picture: Picture, look: Look, screen: Camera, times: int) -> Job[Image.Image]:
    def image(times: int) -> Job[Image.Image]:
        width, height, left, top = screen.width, screen.height, screen.left, screen.top
        large = Camera(width * times, height * times, screen.scale * times, left * times, top * times)
        with closing(OffscreenRenderer(picture.board, look, large, True, picture, times)) as renderer:
            return (yield from renderer.image())

    sharp = yield from image(times)
    if screen.block > 1:
        yield from _match(sharp, (yield from image(1)))
    return sharp


def _screen_to_match(camera: Camera, selection: Rect | None) -> tuple[Camera, int]:
    """Returns the camera of the screen that the poster should look like, and how many times larger the
    poster is."""
    window = max(camera.width, camera.height)
    longest = max(window, min(_LONGEST, _TIMES * window))
    if not selection:
        return camera, longest // window
    scale, side = camera.scale, max(selection[2:])
    times = int(longest / (side * scale))
    if not times or (scale < 1 and scale * times >= _CLOSE_UP):
        # The poster is made as if the window were zoomed to the selection.
        scale = max(1, window // side) if side <= window else 2 ** math.floor(math.log2(window / side))
        times = max(1, int(longest / (side * scale)))
    left, top, width, height = Camera(1, 1, scale).pixels_of(selection)
    return Camera(width, height, scale, left, top), times


def _match(sharp: Image.Image, screen: Image.Image) -> Job[None]:
    """Brightens the sharp picture to match the screen.

    From afar, a pixel of the screen is brighter than the mean of its cells, since a lone glider could not be
    seen otherwise. What the sharp picture lacks of that light is spread softly around the cells.
    """
    times = sharp.width // screen.width
    lacking = ImageChops.subtract(screen, sharp.reduce(times), scale=2, offset=128)
    for part in parts_of(Camera(*screen.size), _STRIP):
        left, top = int(part.left), int(part.top)
        box = left, top, left + part.width, top + part.height
        large = left * times, top * times, box[2] * times, box[3] * times
        light = lacking.resize((part.width * times, part.height * times), Image.Resampling.HAMMING, box)
        sharp.paste(
            ImageChops.add(ImageChops.add(sharp.crop(large), light, offset=-128), light, offset=-128), large
        )
        yield
