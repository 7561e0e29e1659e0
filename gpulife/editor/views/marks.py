"""Marks: views that the user keeps, each with its generation, to go back to and to make a film of."""

from gpulife.core.options.flights import MOST_VIEWS
from gpulife.core.system.errors import GpulifeError
from gpulife.core.view.flight import Flight, Waypoint
from gpulife.editor.views.camera_controller import CameraController
from gpulife.editor.world.playback import Playback
from gpulife.editor.world.seeker import Seeker
from gpulife.editor.world.world import World

_FLIGHT_SECONDS = 1.2
_NONE = "there are no marks: Q marks this view"


class Marks:
    def __init__(
        self, world: World, camera_controller: CameraController, seeker: Seeker, playback: Playback
    ) -> None:
        self._world, self._camera_controller = world, camera_controller
        self._seeker, self._playback = seeker, playback
        self._visited = -1  # the index of the mark that was last made or gone to

    @property
    def all(self) -> list[Waypoint]:
        return self._world.drawing.marks

    def add(self) -> None:
        mark = self._present()
        if len(self.all) >= MOST_VIEWS:
            raise GpulifeError(f"a board has up to {MOST_VIEWS:,} marks")
        self._world.set_marks(dict.fromkeys([*self.all, mark]))
        self._visited = self.all.index(mark)
        advice = ". Shift+F9 makes a film of them" if len(self.all) == 2 else ""
        self._world.notices.info(f"Marked {self._name(self._visited)}{advice}")

    def remove_nearest(self) -> None:
        """Removes the mark whose view is most like the present one. Of equal ones, the nearest in time
        goes."""
        present, width = self._present(), self._camera_controller.camera.width
        if not self.all:
            raise GpulifeError(_NONE)

        def distance(mark: Waypoint) -> tuple[float, int]:
            length = Flight([present, mark._replace(at=1)], width).lengths[0]
            return round(length, 2), abs(mark.generation - present.generation)

        nearest = min(self.all, key=distance)
        self._world.notices.info(f"Removed mark {self._name(self.all.index(nearest))}")
        self._world.set_marks(mark for mark in list(self.all) if mark != nearest)

    def visit_next(self, step: int) -> None:
        """Flies to the next mark, or with -1 to the one before. A paused board also goes to its
        generation."""
        if not self.all:
            raise GpulifeError(_NONE)
        # Before any has been visited, a step back leads to the last.
        self._visited = (self._visited + step if self._visited >= 0 else min(step, 0)) % len(self.all)
        mark, camera = self.all[self._visited], self._camera_controller.camera
        self._camera_controller.fly_to(
            camera.showing(mark.centre, camera.middle, mark.cell_size), _FLIGHT_SECONDS
        )
        timeline = self._world.timeline
        if not self._playback.playing and timeline.start <= mark.generation <= timeline.end:
            self._seeker.seek(mark.generation)
        self._world.notices.info(f"Mark {self._name(self._visited)}")

    def _present(self) -> Waypoint:
        return Waypoint.of(self._camera_controller.camera, generation=self._world.board.generation)

    def _name(self, index: int) -> str:
        return f"{index + 1} of {len(self.all)}, at generation {self.all[index].generation:,}"
