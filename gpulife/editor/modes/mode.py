"""A mode decides where the pointer's input goes, what is drawn, and whether the board runs."""

from collections.abc import Collection
from typing import Literal

from PIL import Image

from gpulife.core.view.camera import Pixel
from gpulife.core.view.look import Look
from gpulife.editor.tools.pointer import Button
from gpulife.editor.world.part import Part
from gpulife.gpu.gl.device import Gpu, Target
from gpulife.gpu.picture.ghosts import Ghost
from gpulife.gpu.picture.renderer import draw_to_image

Cursor = Literal["arrow", "crosshair", "hidden"]


class Mode(Part):
    """The editor has one mode at a time. By default it shows the board, and ignores the pointer."""

    cursor: Cursor = "crosshair"
    runs_unseen = True  # The board goes on while the window is minimised.

    @property
    def is_animated(self) -> bool:
        return False

    def enter(self) -> None:
        pass

    def leave(self) -> None:
        pass

    def takes_key(self, key: str) -> bool:
        """Handles a key that means something else in this mode, and returns whether this was one."""
        return False

    def move(self, pixel: Pixel | None) -> None:
        pass

    def press(self, button: Button, pixel: Pixel, modifiers: Collection[str] = ()) -> None:
        pass

    def release(self, button: Button) -> None:
        pass

    def wheel(self, notches: float) -> None:
        pass

    def pan(self, dx: float, dy: float) -> None:
        pass

    def ghosts(self) -> list[Ghost]:
        return []


class Page(Mode):
    """A mode that fills the window in place of the board."""

    cursor: Cursor = "arrow"

    @property
    def is_animated(self) -> bool:
        return True

    def draw(self, target: Target, look: Look) -> None:
        raise NotImplementedError

    def picture(self, gpu: Gpu, size: tuple[int, int], look: Look) -> Image.Image:
        """Returns the page as a screenshot shows it."""
        return draw_to_image(gpu, size, lambda target: self.draw(target, look))
