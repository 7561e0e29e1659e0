"""The camera: where it starts, and how it glides and follows."""

from collections.abc import Callable
from dataclasses import replace

from gpulife.core.cells.geometry import Rect
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job
from gpulife.core.view.camera import DEFAULT_CELL, LARGEST_CELL, ZOOMS, Camera, Pixel
from gpulife.core.view.flight import Flight
from gpulife.core.view.motion import Follower
from gpulife.editor.views.grid_fitter import GridFitter
from gpulife.editor.world import edits
from gpulife.editor.world.part import Part
from gpulife.editor.world.world import World

_ZOOM_SECONDS, _FLIGHT_SECONDS = 0.2, 0.6
_HOLD_DELAY, _HELD_NOTCHES = 0.15, 3.5  # seconds before a held key zooms on, and its notches a second
_CLOSEST_FIT = 32  # pixels a cell


def default_cell_size(content_scale: float) -> int:
    """Returns a cell size that looks as large on a HiDPI screen as on a plain one."""
    return round(DEFAULT_CELL * max(1.0, content_scale))


class CameraController(Part):
    def __init__(self, world: World, fitter: GridFitter) -> None:
        self._world, self._fitter = world, fitter
        self.camera = Camera(*fitter.pixels)
        self.left_margin = 0  # The panel covers this many pixels.
        self._at_home = True
        self._glide: Flight | None = None
        self._glide_end = self.camera  # This is where it will come to rest, on whole pixels.
        self._held_zoom, self._held_for = 0, 0.0  # the direction of a zoom key that is down, and its seconds
        self._held_at: Callable[[], Pixel | None] = lambda: None
        self._glided = 0.0  # seconds
        self._follower: Follower | None = None
        self._followed: Rect | None = None
        self._since_keep_up = 0.0  # This many seconds have passed since `keep_up`.
        self._easing = False  # It is true until the follower has come to rest.
        # These are the grid's centre and sizing as they were after the last edit or undo.
        self._centre, self._sizing = world.board.grid.centre, world.timeline.sizing
        world.counted.listen(self._find_followed)
        world.switched.listen(self._follow_switch)
        world.edited.listen(self._keep_grid_in_view)
        fitter.resized.listen(self.fit_grid)
        self.go_home()

    @property
    def is_busy(self) -> bool:
        """Whether the camera is still moving."""
        return self._glide is not None or self._easing or bool(self._held_zoom)

    @property
    def is_following(self) -> bool:
        return self._follower is not None

    def pass_time(self, seconds: float) -> None:
        if self._held_zoom:
            self._held_for += seconds
            if self._held_for > _HOLD_DELAY:
                self.zoom(self._held_zoom * _HELD_NOTCHES * min(seconds, 0.1), self._held_at())
        if self._glide:
            self._glided += seconds
            self.camera = self._glide.camera_at(self._glided, self._glide_end)
            if self._glided >= self._glide.seconds:
                self.camera, self._glide = self._glide_end, None
        self._since_keep_up = min(0.25, self._since_keep_up + seconds)

    def keep_up(self) -> None:
        """Follows the cells. Call it after stepping, or a fast ship would be drawn out of view."""
        seconds, self._since_keep_up = self._since_keep_up, 0.0
        if self._follower and self._followed:
            self.camera = self._follower.follow(self.camera, self._followed, seconds, self.left_margin)
        self._easing = bool(self._follower and self._followed and not self._follower.has_arrived)

    # Where it looks

    def go_home(self) -> None:
        """Goes to the view that the program starts with, which lasts through resizes until the user moves."""
        self.camera = self._home()
        self._at_home = True
        self._glide = None
        self._easing = False

    def show_opened(self) -> None:
        self.go_home()
        self._follower = self._follower and Follower(self.camera)

    def fit_grid(self) -> None:
        """Flies to a view of the whole grid. An open grid has no edges to show, so it fits the live cells."""
        grid = self._world.board.grid
        if self._fitter.fills_window:
            home_shows_grid = grid.rect[2:] == self._fitter.window_cells
        else:
            home_shows_grid = grid.is_open or not self._fitter.cell_size
        if grid.is_open and self._world.population:
            self.fit_cells(None)
        elif home_shows_grid:
            self.fly_to(self._home())
            self._at_home = True
        else:
            self.fit(grid.rect)

    def fit(self, rect: Rect, largest: float = LARGEST_CELL, seconds: float = _FLIGHT_SECONDS) -> None:
        self.fly_to(self.camera.fitted(rect, largest, self.left_margin), seconds)

    def fit_cells(self, selection: Rect | None) -> None:
        def fitting() -> Job[None]:
            yield from self._world.count()
            rect = selection or self._world.board.bounds
            if rect is None:
                raise GpulifeError("there are no live cells to fit")
            self.fit(rect.grown(2), _CLOSEST_FIT)

        self._world.submit(fitting(), "Fitting")

    def centre_on(self, position: tuple[float, float], gliding: bool) -> None:
        camera = self._destination().showing(position, self.camera.middle, self._destination().scale)
        if gliding:
            self.fly_to(camera, _FLIGHT_SECONDS / 2)
        else:
            self._jump_to(camera)

    def fly_to(self, camera: Camera, seconds: float = _FLIGHT_SECONDS) -> None:
        self._follower = None
        self._glide_to(camera, seconds)

    def show(self, camera: Camera) -> None:
        """Takes that camera at once, even if it looks away from the grid."""
        self.camera = camera
        self._at_home = False
        self._glide = self._follower = None

    def pan(self, dx: float, dy: float) -> None:
        self._jump_to(self.camera.panned(dx, dy))

    def zoom(self, notches: float, at: Pixel | None) -> None:
        """Zooms about that pixel. Zooming out grows a grid that fills the window, for as long as it can."""
        at = at or self.camera.middle
        grid_fills_window = notches < 0 and self._fitter.follow_zoom(self._zoomed(notches, at, ZOOMS[0]))
        least = self._fitter.furthest_zoom or min(1, self.camera.fitted(self._world.span).scale / 4)
        scale = self._zoomed(notches, at, ZOOMS[0] if grid_fills_window else least)
        grid_fills_window |= notches < 0 and scale == self._fitter.furthest_zoom == self._fitter.scale
        if self._follower:
            self._follower.closest, self._easing = scale, True
            return
        anchored = self.camera.scaled(scale, at)
        end = self._inside_grown(anchored) if grid_fills_window else anchored
        self._glide_to(self._near_grid(end), _ZOOM_SECONDS, starts_moving=True)
        self._at_home = grid_fills_window and scale == self._fitter.scale

    def hold_zoom(self, direction: int, at: Callable[[], Pixel | None]) -> None:
        """Zooms at a steady rate from a moment after this call, until `release_zoom`."""
        self._held_zoom, self._held_for, self._held_at = direction, 0.0, at

    def release_zoom(self) -> None:
        """Comes to rest at the next zoom at which the cells are sharp."""
        if self._held_zoom and self._held_for > _HOLD_DELAY:
            self.zoom(self._held_zoom, self._held_at())
        self._held_zoom = 0

    def zoom_out_to(self, rect: Rect) -> None:
        """Zooms out until all of the rectangle shows. The grid goes on filling the window if it can."""
        most = min(self.camera.scale, self.camera.fitted(rect, left_margin=self.left_margin).scale)
        scale = max(zoom for zoom in ZOOMS if zoom <= most)
        middle = rect.x + rect.width / 2, rect.y + rect.height / 2
        end = self.camera.showing(
            middle, ((self.camera.width + self.left_margin) / 2, self.camera.height / 2), scale
        )
        self.fly_to(self._inside_grown(end) if self._fitter.follow_zoom(scale) else end)

    def _inside_grown(self, camera: Camera) -> Camera:
        """Returns the camera kept inside the grid, as that will be once it has grown to fill the window."""
        return camera.kept_inside(edits.covering(self._world, self._fitter.window_cells).rect)

    def _zoomed(self, notches: float, at: Pixel, least: float) -> float:
        scale = self._follower.closest if self._follower else self._destination().scale
        return replace(self.camera, scale=scale).zoomed(notches, at, least).scale

    def follow(self, wanted: bool) -> None:
        self._follower = Follower(self._destination()) if wanted else None
        self._followed = self._glide = None
        self._at_home = self._at_home and not wanted
        self._easing = wanted
        if self._world.is_counted:
            self._find_followed()

    def resize_view(self, pixels: tuple[int, int], left_margin: int, content_scale: float) -> None:
        self.camera = self._destination().resized(*pixels)
        self._glide = None
        self.left_margin = left_margin
        self._fitter.pixels = pixels
        self._fitter.usual_cell_size = default_cell_size(content_scale)
        if self._at_home:
            self.go_home()

    def _home(self) -> Camera:
        grid, subject = self._world.board.grid, self._world.drawing.subject
        scale = self._fitter.scale
        if not (self._fitter.fills_window or self._fitter.cell_size or grid.is_open):
            across, down = self.camera.width / grid.width, self.camera.height / grid.height
            scale = min(across, down)
            is_sharp = scale in ZOOMS or (not scale % 1 and scale <= LARGEST_CELL)
            if not is_sharp:  # Only a grid that fits the window exactly goes without a margin.
                return self.camera.fitted(grid.rect, left_margin=self.left_margin)
        camera = self.camera.centred_on_cells(grid.rect, scale)
        if grid.is_open and subject and subject.intersection(camera.visible) != subject:
            return camera.fitted(subject.grown(max(subject[2:]) // 8), scale, self.left_margin)
        return camera

    def _destination(self) -> Camera:
        return self._glide_end if self._glide else self.camera

    def _glide_to(self, end: Camera, seconds: float, starts_moving: bool = False) -> None:
        self._glide, self._glide_end = Flight.glide(self.camera, end, seconds, starts_moving), end
        self._glided, self._at_home = 0.0, False

    def _jump_to(self, camera: Camera) -> None:
        self.show(self._near_grid(camera))

    def _near_grid(self, camera: Camera) -> Camera:
        grid = self._world.board.grid
        return camera if grid.is_open else camera.kept_near(grid.rect)

    def _follow_switch(self) -> None:
        """Undo may bring back a grid that filled the window at another zoom."""
        old, new = self._sizing, self._world.timeline.sizing
        self._keep_grid_in_view()
        if old is not new and old.cell_size != new.cell_size:
            self.fit_grid()

    def _keep_grid_in_view(self) -> None:
        self._sizing = self._world.timeline.sizing
        centre = self._world.board.grid.centre
        # This is another board, whose coordinates have nothing to do with the view.
        if centre != self._centre:
            self._centre = centre
            self.show_opened()
        elif self._glide is None and self._follower is None:
            self.camera = self._home() if self._at_home else self._near_grid(self.camera)

    def _find_followed(self) -> None:
        if self._follower:
            self._followed, self._easing = self._world.board.bounds, True
