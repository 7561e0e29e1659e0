"""In this, the usual mode, the pointer draws. What it rests on is named, and what it aims is forecast."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from gpulife.core.cells.shapes import onto
from gpulife.core.view.camera import Pixel
from gpulife.editor.modes.mode import Mode
from gpulife.editor.settings import Settings
from gpulife.editor.tools.aimed import Aimed
from gpulife.editor.tools.pointer import Button, Pointer
from gpulife.editor.views.camera_controller import CameraController
from gpulife.editor.views.queries import Foresight, ObjectNamer
from gpulife.editor.world.edits import MANY_CELLS
from gpulife.editor.world.playback import Playback
from gpulife.editor.world.settle_watch import SettleWatch
from gpulife.editor.world.world import World
from gpulife.gpu.analysis.forecast import Aim
from gpulife.gpu.picture.ghosts import Ghost


@dataclass(eq=False)
class Editing(Mode):
    world: World
    playback: Playback
    watch: SettleWatch
    camera_controller: CameraController
    pointer: Pointer
    foresight: Foresight
    namer: ObjectNamer
    settings: Callable[[], Settings]
    shows_overlays: Callable[[], bool]

    def leave(self) -> None:
        self.pointer.release()
        self.pointer.move(None)
        self.foresight.ask_about(None, False)
        self.namer.ask_about(None)

    def move(self, pixel: Pixel | None) -> None:
        self.pointer.move(pixel)

    def press(self, button: Button, pixel: Pixel, modifiers: Collection[str] = ()) -> None:
        self.pointer.press(button, pixel, modifiers)

    def release(self, button: Button) -> None:
        self.pointer.release(button)

    def wheel(self, notches: float) -> None:
        self.pointer.wheel(notches)

    def pan(self, dx: float, dy: float) -> None:
        self.camera_controller.pan(dx, dy)

    def update(self) -> None:
        pointer, aimed = self.pointer, self.pointer.aimed
        has_captions = self.shows_overlays()
        aim = None
        if aimed and has_captions and self.settings().foresight and aimed.is_shown_whole:
            aim = Aim(tuple(aimed.preview()), aimed.mode, aimed.grid)
        self.foresight.ask_about(aim, self.playback.is_running)
        is_out_of_sight = pointer.is_hidden and not pointer.loupe_scale
        wants_name = has_captions and not (pointer.drag or aimed or is_out_of_sight)
        cell = pointer.cell if self.camera_controller.camera.scale >= 1 or pointer.loupe_scale else None
        self.namer.ask_about((pointer.selection.outline or cell) if wants_name else None)
        self.watch.find_verdict()

    def ghosts(self) -> list[Ghost]:
        pointer, forecast = self.pointer, self.foresight.answer
        accent = self.world.look.active_theme.accent
        ghosts = [Ghost(forecast.reach, accent, 0.13, solid=True)] if forecast else []
        shown = pointer.drag or pointer.aimed
        if shown:
            ghosts += [Ghost(part, accent, 0.85) for part in shown.preview()]
        if self.shows_overlays():
            ghosts += [Ghost(part, accent, 0.35) for part in pointer.brush_outline()]
        grid = shown.grid if isinstance(shown, Aimed) else self.world.board.grid
        # A large ghost is not cut or wrapped at the grid's edges, because that would hold up the frame.
        return [
            ghost._replace(cells=onto(ghost.cells, grid)) if ghost.cells.population <= MANY_CELLS else ghost
            for ghost in ghosts
        ]
