"""A frame that is kept over those that follow, and fades."""

from collections.abc import Callable

from gpulife.core.view.camera import Camera
from gpulife.core.view.motion import eased
from gpulife.gpu.gl.device import OVER, Gpu, Surface, Target


class CrossFade:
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
