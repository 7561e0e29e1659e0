"""The frames of a film: the generation and view of each, and how one generation fades into the next."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice, tee
from typing import NamedTuple

from PIL import Image

from gpulife.core.cells.geometry import NOWHERE, Grid, Rect
from gpulife.core.system.jobs import Job
from gpulife.core.view.camera import Camera
from gpulife.core.view.flight import Flight
from gpulife.gpu.picture.view import View

_LONGEST_FADE = 12  # frames, each of which is held in memory meanwhile
_MOST_COMING = 2**24  # cells whose trails are kept before they come into view
_LONGEST_SIDE = 8192  # of those
_MOST_FRAMES_AHEAD = 1200
_SNAP = 256  # cells; the area that is coming changes only in such steps, since each change costs a copy


class Frame(NamedTuple):
    generation: int
    fraction: float = 0  # of the way to the next generation
    camera: Camera | None = None  # None leaves the camera as it is.
    coming: Rect | None = None  # the cells that will be seen close up while their present trails last


def of_flight(
    flight: Flight, fps: float, camera: Camera | None, grid: Grid, memory: float
) -> Iterator[Frame]:
    """Yields the frames from its first view to its last. With no camera, only time passes.
    `memory` is the number of generations for which a trail shows."""
    is_still = flight.seconds < 0.01 and flight.waypoints[0].generation == flight.waypoints[-1].generation
    count = max(round(flight.seconds * fps), 1 if is_still else 2)

    def frame(index: int) -> Frame:
        seconds = flight.seconds * index / max(1, count - 1)
        passed, before = flight.generations_at(seconds), flight.generations_at(seconds - 1 / fps)
        # From a generation a frame up, a fade would only blur.
        whole, fraction = divmod(round(passed, 6) if passed - before < 0.95 else round(passed), 1)
        moved = camera and flight.camera_at(seconds, camera)
        return Frame(flight.waypoints[0].generation + int(whole), fraction, moved)

    frames = map(frame, range(count))
    return _looking_ahead(frames, grid, memory) if camera else frames


def _looking_ahead(frames: Iterator[Frame], grid: Grid, memory: float) -> Iterator[Frame]:
    """Tells each frame what is coming, so that ground comes into view with its true trails."""
    frames, later = tee(frames)
    ahead: deque[tuple[int, Rect | None]] = deque()
    for frame in frames:
        while len(ahead) < _MOST_FRAMES_AHEAD and (not ahead or ahead[-1][0] <= frame.generation + memory):
            if not (found := list(islice(later, 1))) or not found[0].camera:
                break
            ahead.append((found[0].generation, View.of(found[0].camera, grid).close_cells))
        coming = NOWHERE
        for _, cells in ahead:
            wider = coming.around(cells.aligned(_SNAP)) if cells else coming
            if wider.area > _MOST_COMING or max(wider[2:]) > _LONGEST_SIDE:
                break
            coming = wider
        ahead.popleft()
        yield frame._replace(coming=coming if coming.area else None)


def draw(
    frames: Iterable[Frame],
    go_to: Callable[[int], Job[None]],
    image_of: Callable[[Frame], Job[Image.Image]],
    add: Callable[[Image.Image], object],
) -> Job[None]:
    """A board cannot step back. So the frames of a fade are first all drawn at the earlier generation,
    and then again at the later one."""
    for generation, grouped in groupby(frames, lambda frame: frame.generation):
        yield from go_to(generation)
        fading: deque[Frame] = deque()
        faded_from = 0.0
        for frame in grouped:
            fading.append(frame)
            if not frame.fraction or len(fading) > _LONGEST_FADE:
                faded_from = fading[0].fraction
                add((yield from image_of(fading.popleft())))
        earlier = []
        for frame in fading:
            earlier.append((yield from image_of(frame)))
        for frame, image in zip(fading, earlier, strict=True):
            yield from go_to(generation + 1)
            share = (frame.fraction - faded_from) / (1 - faded_from)
            add(Image.blend(image, (yield from image_of(frame)), share))
