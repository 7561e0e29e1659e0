"""Keeps the main view, the minimap and the loupe up with the board and the camera, and draws them."""

from collections.abc import Callable, Sequence

from gpulife.core.cells.geometry import Point
from gpulife.core.system.jobs import Job
from gpulife.core.view.camera import Camera
from gpulife.core.view.look import Look
from gpulife.core.view.motion import eased
from gpulife.editor.world.part import Part
from gpulife.editor.world.tasks import JobSlot
from gpulife.editor.world.world import World
from gpulife.gpu.gl.device import OVER, Gpu, Surface, Target
from gpulife.gpu.picture.ghosts import Ghost, GhostPainter
from gpulife.gpu.picture.picture import MAIN
from gpulife.gpu.picture.renderer import Renderer
from gpulife.gpu.picture.view import View

_MINIMAP = 168  # This is the minimap's longer side, in the overlays' units.
_LOUPE = 280
_MINIMAP_EVERY = 48  # While the board runs, the minimap is refreshed once in this many passes.


class Inset:
    """A small view, drawn on a surface of its own for the overlays to show."""

    def __init__(self, gpu: Gpu, name: str) -> None:
        self._gpu, self.name = gpu, name
        self._renderer = Renderer(gpu)
        self._ghosts = GhostPainter(gpu)
        self.camera: Camera | None = None  # It is None while the inset is not wanted.
        self.surface: Surface | None = None
        self.shown: object = None  # This is the `Display._inset_state` that the surface shows.
        self._refreshed_for: Camera | None = None

    def refresh(self, world: World, look: Look) -> Job[None]:
        camera, grid = self.camera, world.board.grid
        if camera is None:
            return
        yield from world.picture.show(View.of(camera, grid), world.look, self.name)
        if not self.surface or self.surface.size != (camera.width, camera.height):
            if self.surface:
                self.surface.close()
            self.surface = Surface(self._gpu, (camera.width, camera.height), 4, "f1")
        self._refreshed_for = camera
        self.draw(world, look)

    def draw(self, world: World, look: Look, ghosts: Sequence[Ghost] = ()) -> None:
        if self.surface and (camera := self._refreshed_for):
            target, grid = self.surface.target, world.board.grid
            self._renderer.draw(target, world.picture.layers(self.name), camera, grid, look)
            self._ghosts.draw(target, ghosts, camera)


class CrossFade:
    """A copy of one frame, which is drawn over those that follow while it fades."""

    def __init__(self, gpu: Gpu, camera: Camera, paint: Callable[[Target], None], seconds: float) -> None:
        self._gpu, self._seconds = gpu, seconds
        self._frame = Surface(gpu, (camera.width, camera.height), 4, "f1")
        self._frame.interpolate(True)
        paint(self._frame.target)
        self.age = 0.0

    def close(self) -> None:
        self._frame.close()

    @property
    def opacity(self) -> float:
        return 1 - eased(self.age / self._seconds)

    def draw(self, target: Target) -> None:
        width, height = target.viewport[2:]
        self._gpu.draw(
            "fade.frag",
            target,
            blend=OVER,
            frame=self._frame,
            scale=(1 / width, 1 / height),
            opacity=self.opacity,
        )


class Display(Part):
    def __init__(self, world: World) -> None:
        self._world = world
        self._slot = JobSlot(world.gpu, world.notices)
        self._renderer = Renderer(world.gpu)
        self._ghosts = GhostPainter(world.gpu)
        self.minimap, self.loupe = Inset(world.gpu, "minimap"), Inset(world.gpu, "loupe")
        self.generation = 0  # This is the picture's generation, which can lag behind the board's.
        self._shown: object = None  # This is the `_state` that the main view shows.
        self._counted_at = 0  # The overviews were last exact at this version of the board.
        self.cross_fade: CrossFade | None = None

    def pass_time(self, seconds: float) -> None:
        # A fade waits until the picture that it gives way to is ready.
        if self.cross_fade and not self._slot and not self._world.tasks.is_changing_board:
            self.cross_fade.age += seconds

    def aim_insets(
        self, camera: Camera, ui_scale: float, minimap: bool, loupe_at: Point | None, loupe_scale: int
    ) -> None:
        """Gives a camera to the minimap and the loupe if they are wanted, and hides them if not."""
        span = self._world.span
        self.minimap.camera = self.loupe.camera = None
        if minimap and not camera.visible.grown(camera.block).contains(span):
            scale = _MINIMAP * ui_scale / max(span[2:])
            size = max(1, round(span.width * scale)), max(1, round(span.height * scale))
            self.minimap.camera = Camera(*size, scale, span.x * scale, span.y * scale)
        if loupe_at and loupe_scale:
            side = round(_LOUPE * ui_scale)
            middle = loupe_at[0] + 0.5, loupe_at[1] + 0.5
            self.loupe.camera = Camera(side, side).showing(middle, (side / 2, side / 2), loupe_scale)
        for inset in (self.minimap, self.loupe):
            if inset.camera is None and inset.shown:
                self.stop_work()
                self._world.picture.hide(inset.name)
                inset.shown = None

    def is_current(self, camera: Camera, look: Look, running: bool) -> bool:
        insets = (inset for inset in (self.minimap, self.loupe) if inset.camera)
        return (
            not self._slot
            and self._shown == self._state(View.of(camera, self._world.board.grid), running)
            and all(inset.shown == self._inset_state(inset, look, running) for inset in insets)
        )

    def refresh(self, camera: Camera, look: Look, running: bool, deadline: float) -> bool:
        """Works on the picture until the deadline. Returns whether there is anything new to draw."""
        dissolving = self.cross_fade is not None
        if self.cross_fade and not self.cross_fade.opacity:
            self.cross_fade.close()
            self.cross_fade = None
        if self.is_current(camera, look, running):
            return dissolving
        if not self._slot:
            self._slot.start(self._refresh(camera, look, running))
        self._slot.run_until(deadline)
        return True

    @property
    def is_busy(self) -> bool:
        return self.is_refreshing or self.cross_fade is not None

    @property
    def is_refreshing(self) -> bool:
        return bool(self._slot)

    def stop_work(self) -> None:
        self._slot.drop()

    def draw(self, target: Target, camera: Camera, look: Look, ghosts: Sequence[Ghost] = ()) -> None:
        world = self._world
        if self.loupe.camera and self.loupe.shown:
            self.loupe.draw(world, look, ghosts)
        self._renderer.draw(target, world.picture.layers(), camera, world.board.grid, look)
        if self.cross_fade:
            self.cross_fade.draw(target)
        self._ghosts.draw(target, ghosts, camera)

    def prepare(self, camera: Camera) -> None:
        """Starts to keep the trails that this camera will show, before it shows them."""
        world = self._world
        world.picture.track(View.of(camera, world.board.grid), world.look)

    def dissolve(self, camera: Camera, look: Look, seconds: float) -> None:
        """Lets the present frame dissolve into those to come, and drops the view that it showed."""
        new = CrossFade(self._world.gpu, camera, lambda target: self.draw(target, camera, look), seconds)
        if self.cross_fade:
            self.cross_fade.close()
        self.cross_fade = new
        self._world.picture.hide(MAIN)

    def _refresh(self, camera: Camera, look: Look, running: bool) -> Job[None]:
        world = self._world
        view = View.of(camera, world.board.grid)
        if not running and self._counted_at != world.board.version:
            self._counted_at = world.board.version
            world.picture.recount()
        if self._shown != self._state(view, running):
            yield from world.picture.show(view, world.look, MAIN)
            self._shown, self.generation = self._state(view, running), world.board.generation
        for inset in (self.minimap, self.loupe):
            if inset.camera and inset.shown != self._inset_state(inset, look, running):
                yield from inset.refresh(world, look)
                inset.shown = self._inset_state(inset, look, running)

    def _state(self, view: View, running: bool) -> object:
        """Returns a value that changes whenever the main view needs refreshing."""
        board, picture = self._world.board, self._world.picture
        trails = picture.trails.get(MAIN)
        return (
            board.version,
            board.generation,
            picture.light.version,
            trails and trails.version,
            view,
            running,
        )

    def _inset_state(self, inset: Inset, look: Look, running: bool) -> object:
        board = self._world.board
        if running and inset is self.minimap:
            return board.version // _MINIMAP_EVERY, inset.camera, look
        return board.version, self._world.picture.light.version, inset.camera, look
