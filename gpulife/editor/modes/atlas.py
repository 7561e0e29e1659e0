"""Shows the atlas of runs in place of the board. A click makes one of its runs the stamp."""

from collections.abc import Callable, Collection

from gpulife.core.cells.shapes import Shape
from gpulife.core.view.camera import Camera, Pixel
from gpulife.core.view.look import Look
from gpulife.editor.modes.mode import Page
from gpulife.editor.tools.pointer import Button, Pointer
from gpulife.editor.views.atlas import AtlasView
from gpulife.editor.world.world import World
from gpulife.gpu.analysis.atlas import Atlas
from gpulife.gpu.gl.device import Target

_NOTCH = 1 / 8  # A notch of the wheel scrolls by this share of the window's height.
_LONGEST_ARMS = 28  # Longer ones would not fit a run's picture.


class AtlasMode(Page):
    view: AtlasView  # It exists only while this is the editor's mode.

    def __init__(
        self,
        world: World,
        pointer: Pointer,
        window: Callable[[], Camera],
        ui_scale: Callable[[], float],
        choose: Callable[[str], object],
    ) -> None:
        self._world, self._pointer, self._choose = world, pointer, choose
        self._window, self._ui_scale = window, ui_scale

    def enter(self) -> None:
        self._open(self._pointer.pen.shape)

    def leave(self) -> None:
        self.view.close()

    def show(self, shape: Shape) -> None:
        """Shows runs of another shape, in the same order."""
        old = self.view
        self._open(shape)  # If this fails, the old view is still there to be shown.
        old.close()
        if old.by_lifetime:
            self.view.sort(True)

    def pass_time(self, seconds: float) -> None:
        self.view.pass_time(seconds)

    def update(self) -> None:
        self.view.tick(self._window(), self._ui_scale())

    def move(self, pixel: Pixel | None) -> None:
        self._pointer.move(pixel)

    def press(self, button: Button, pixel: Pixel, modifiers: Collection[str] = ()) -> None:
        if button == "left" and (length := self.view.length_at(pixel)):
            self._choose(self.view.atlas.name(length))

    def wheel(self, notches: float) -> None:
        self.view.scroll(-notches * _NOTCH * self._window().height)

    def pan(self, dx: float, dy: float) -> None:
        self.view.scroll(dy)

    def draw(self, target: Target, look: Look) -> None:
        self.view.draw(target, look)

    def _open(self, shape: Shape) -> None:
        world = self._world
        arms = min(self._pointer.pen.arms, _LONGEST_ARMS)
        atlas = Atlas(shape=shape, arms=arms, rule=world.board.rule, kernel=world.board.kernel)
        self.view = AtlasView(world.gpu, world.notices, atlas, self._window())
        self.slot = self.view.slot
