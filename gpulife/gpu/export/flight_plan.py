"""Turns the options of a film into its flight, choosing whatever the user has left open."""

from gpulife.core.cells.geometry import Rect
from gpulife.core.options import flights
from gpulife.core.options.render_options import RenderOptions
from gpulife.core.system.jobs import Job
from gpulife.core.view.camera import LARGEST_CELL, ZOOMS, Camera
from gpulife.core.view.flight import Flight, Waypoint, mean_speed, speed_for
from gpulife.gpu.engine import Board
from gpulife.gpu.export.scouting import liveliest_spot, reach_of

_USUAL_SECONDS = 20
_CLOSE_UP = 24  # A zoom is still close after so many generations, so they decide what it looks at.
_LEAST_FITTING_SPEED = 120  # generations a second; a small seed needs them to become something to fit
# A pattern has unfolded when its ends have met, which takes so many generations for each cell of its length.
_UNFOLDING, _MOST_HASTE = 0.56, 1.8
_HOPELESS = 4  # A film that is so many times too short for that is not hurried, which would only cost time.
_TRIAL = 16  # A trial runs one part in so many of the film's generations.
_FILLED = 0.94  # of the picture, by what is fitted


def steady(options: RenderOptions, camera: Camera, start: int) -> Flight:
    """Returns the flight of a camera that stays where it is, which only keeps the time."""
    speeds = options.speed or (options.fps, options.fps)
    seconds, generations = _length(options, speeds)
    first = Waypoint.of(camera, 0, start)._replace(speed=speeds[0])
    return Flight(
        [first, first._replace(at=seconds, generation=start + generations, speed=speeds[1])], camera.width
    )


def planned(board: Board, options: RenderOptions, camera: Camera, start: int) -> Job[Flight]:
    """Returns the flight of --flight or of --zoom. The camera gives only the size of the picture."""
    corner = board.grid.corner
    if not options.zoom:
        views = [view._replace(centre=flights.on_plane(view.centre, corner)) for view in options.flight]
        return Flight(views, camera.width)

    lead = start - board.generation
    at_start = (yield from reach_of(board, lead, 0)) or board.grid.rect
    opening = closing = _fitted(camera, at_start, board)
    # The last view depends on how far the pattern gets, and that on the speed, which depends on the view.
    for _ in range(2):
        sizes = options.zoom[0] or opening.cell_size, options.zoom[1] or closing.cell_size
        last_speed = max(speed_for(sizes[1]), 0 if options.zoom[1] else _LEAST_FITTING_SPEED)
        speeds = options.speed or (speed_for(sizes[0]), last_speed)
        seconds, generations = _length(options, speeds)
        if not (options.speed or options.zoom[1] or at_start == board.grid.extent):
            lacking = _UNFOLDING * max(at_start[2:]) / max(1, generations)
            haste = min(_MOST_HASTE, lacking) if 1 < lacking < _HOPELESS else 1
            speeds = speeds[0], speeds[1] * haste**1.3
            seconds, generations = _length(options, speeds)
        if options.zoom[1]:
            break
        closing = _fitted(camera, (yield from _ground_to_fit(board, lead, generations, at_start)), board)
        if options.speed or options.generations or speed_for(closing.cell_size) < 1.5 * last_speed:
            break

    first = opening._replace(cell_size=sizes[0], generation=start, speed=speeds[0])
    last = closing._replace(
        at=seconds,
        cell_size=options.zoom[1] or closing.cell_size,
        generation=start + generations,
        speed=speeds[1],
    )
    begins_close = first.cell_size >= last.cell_size
    if options.centre:
        centre = flights.on_plane(options.centre, corner)
    elif options.zoom[0 if begins_close else 1]:
        close_at = min(_CLOSE_UP, generations) if begins_close else max(0, generations - _CLOSE_UP // 2)
        x, y = yield from liveliest_spot(board, lead + close_at)
        centre = int(x // 1) + 0.5, int(y // 1) + 0.5
    else:
        return Flight([first, last], camera.width)
    close, far, far_size = (first, last, options.zoom[1]) if begins_close else (last, first, options.zoom[0])
    close = close._replace(centre=centre)
    far = _keeping_in_view(far, centre, camera) if far_size else far
    return Flight([close, far] if begins_close else [far, close], camera.width)


def _ground_to_fit(board: Board, lead: int, generations: int, at_start: Rect) -> Job[Rect]:
    """Returns the ground that the pattern covers in the film.

    Running it all ahead would double the film's cost. That is spared for a pattern that is too large to grow
    by much in the time, and that in a trial has kept within the picture's margin."""
    if 2 * generations < min(at_start[2:]):
        trial = (yield from reach_of(board, lead, generations // _TRIAL)) or at_start
        margin = (1 - _FILLED) / 2 * min(at_start[2:])
        if at_start.grown(int(margin / _TRIAL)).contains(trial):
            return trial
    return (yield from reach_of(board, lead, generations)) or at_start


def _length(options: RenderOptions, speeds: tuple[float, float]) -> tuple[float, int]:
    """Returns the film's seconds and generations."""
    speed = mean_speed(*speeds)
    if options.generations or not (options.seconds or options.zoom):
        return max(options.generations / speed, 1e-9), options.generations
    seconds = options.seconds or _USUAL_SECONDS
    return seconds, round(seconds * speed)


def _fitted(camera: Camera, rect: Rect, board: Board) -> Waypoint:
    """What fills its grid needs no margin, since nothing lies beyond it."""
    scale = min(camera.width / rect.width, camera.height / rect.height)
    scale *= 1 if rect == board.grid.extent else _FILLED
    return Waypoint(
        0, (rect.x + rect.width / 2, rect.y + rect.height / 2), max(ZOOMS[0], min(LARGEST_CELL, scale))
    )


def _keeping_in_view(far: Waypoint, spot: tuple[float, float], camera: Camera) -> Waypoint:
    """Moves the wider view as little as leaves that spot well inside it."""
    reaches = (0.6 * half / far.cell_size for half in camera.middle)
    x, y = (
        max(at - reach, min(at + reach, own))
        for at, own, reach in zip(spot, far.centre, reaches, strict=True)
    )
    return far._replace(centre=(x, y))
