"""Composes the editor's parts, and runs a frame."""

import math
from dataclasses import replace
from typing import Any, Literal

from PIL import Image

from gpulife.core.formats import Snapshot
from gpulife.core.storage import autosave, files
from gpulife.core.system import places
from gpulife.core.system.errors import Fatal, GpulifeError, naming
from gpulife.core.system.jobs import complete
from gpulife.core.view.camera import Camera
from gpulife.core.view.look import Look
from gpulife.editor import settings
from gpulife.editor.doing import Doing
from gpulife.editor.launch import Host, Launch
from gpulife.editor.modes.ambient import Ambient
from gpulife.editor.modes.atlas import AtlasMode
from gpulife.editor.modes.editing import Editing
from gpulife.editor.modes.film import FilmMode
from gpulife.editor.modes.mode import Mode, Page
from gpulife.editor.modes.rules import RulesMode
from gpulife.editor.notices import Notices
from gpulife.editor.tools.library_list import LibraryList
from gpulife.editor.tools.pointer import Pointer
from gpulife.editor.tools.stamp_sources import StampSources
from gpulife.editor.views.camera_controller import CameraController, default_cell_size
from gpulife.editor.views.capture import Capture
from gpulife.editor.views.census import Census
from gpulife.editor.views.display import Display
from gpulife.editor.views.grid_fitter import GridFitter
from gpulife.editor.views.marks import Marks
from gpulife.editor.views.queries import Foresight, ObjectNamer
from gpulife.editor.views.trail_rebuilder import TrailRebuilder
from gpulife.editor.world.autosaver import Autosaver
from gpulife.editor.world.documents import Documents, drawing_of, make_board
from gpulife.editor.world.part import Part
from gpulife.editor.world.playback import Playback
from gpulife.editor.world.rule_compiler import RuleCompiler
from gpulife.editor.world.saver import Saver
from gpulife.editor.world.seeker import Seeker
from gpulife.editor.world.settle_watch import SettleWatch
from gpulife.editor.world.tasks import JobSlot
from gpulife.editor.world.timeline import Sizing
from gpulife.editor.world.world import World
from gpulife.gpu.engine import limits
from gpulife.gpu.gl.device import Gpu, Target
from gpulife.gpu.picture.renderer import draw_to_image

Sheet = Literal["help", "controls", "words", "library", "census", "about", "recent"]
_THREAD_POLL = 0.05  # seconds between looks at whether a thread has finished
_PROGRESS_EVERY = 0.1  # seconds between frames that show nothing new but a task's progress


class Editor:
    def __init__(self, gpu: Gpu, host: Host, launch: Launch, pixels: tuple[int, int]) -> None:
        self.gpu, self.host, self._launch = gpu, host, launch
        self.notices = Notices(gpu.clock)
        remembered, problem = settings.load(places.settings_file(), read_only=launch.screensaver)
        self.settings = replace(remembered, **launch.choices)
        self._chosen: dict[str, Any] = {}  # Only these settings are saved, so flags are not remembered.
        for warning in filter(None, (problem, *launch.warnings)):
            self.notices.warn(warning)

        making = make_board(gpu, launch.loaded, launch.grid, lambda: self._window_cells(pixels))
        board, fills_window = complete(making)
        drawing = drawing_of(board, launch.source, launch.output)
        sizing = Sizing(fills_window, launch.cell_size)
        world = self.world = World(board, drawing, sizing, self.settings, self.notices)
        self.seeker = Seeker(world)
        self.playback = Playback(world, self.seeker, self._is_time_held)
        self.watch = SettleWatch(world)
        self.autosaver = Autosaver(world, lambda: self.saver.file)
        self.saver = Saver(world, host, launch)
        self.documents = Documents(
            world, self.saver, host, launch, lambda: self._window_cells(self.fitter.pixels)
        )
        self._compiler = RuleCompiler(world)

        self.fitter = GridFitter(world, pixels, default_cell_size(host.content_scale))
        self.camera_controller = CameraController(world, self.fitter)
        self.pointer = Pointer(world, self.seeker, self.camera_controller)
        self.stamp_sources = StampSources(
            world, self.pointer.stamp_tool, self.pointer.pen, self.documents, host, lambda: self.camera
        )
        self.marks = Marks(world, self.camera_controller, self.seeker, self.playback)
        self.library_list = LibraryList(world.tasks, self.notices)
        self.display = Display(world)
        self.foresight = Foresight(world)
        self.namer = ObjectNamer(world)
        self.census = Census(world, self.camera_controller)
        self.capture = Capture(world, self._draw_to_image)
        self._editing = Editing(
            world,
            self.playback,
            self.watch,
            self.camera_controller,
            self.pointer,
            self.foresight,
            self.namer,
            lambda: self.settings,
            lambda: self.overlays,
        )
        self.rules = RulesMode(world)
        self.atlas = AtlasMode(
            world, self.pointer, lambda: self.camera, lambda: self.ui_scale, self.take_stamp
        )
        self.film = FilmMode(world, lambda: self.camera, lambda: self.enter(None))
        self.mode: Mode = self._editing
        # These get time in every mode, in this order.
        self._lasting_parts: list[Part] = [
            self.playback,
            self.watch,
            self.autosaver,
            self.pointer,
            self.fitter,
            self.camera_controller,
            self.display,
            self.capture,
            self.foresight,
            self.namer,
            TrailRebuilder(world, lambda: self._is_resting),
        ]

        self.overlays = launch.overlays and not launch.ambient
        self.sheet: Sheet | None = None
        self.ui_scale = 1.0  # pixels to the overlays' unit
        self.wants_generation = False  # This asks the panel to focus its field for a generation.
        self.is_hidden = False  # The window is minimised.
        self._unsaved_at_quit: object = None  # This is the world's fingerprint when quitting last failed.
        self.last_board = next(iter(autosave.newest_first()), None)  # The empty first screen offers it.
        self.catch_up_seconds = 0.02
        self._counting = JobSlot(gpu, self.notices)
        self._progress_shown: object = 0, None  # See `_has_new_progress`.

        self.documents.opened.listen(self._show_opened)
        self.watch.settled.listen(self._pause_at)
        self._apply_settings()
        if isinstance(launch.loaded, Snapshot) and not launch.grid.soup:
            world.take_past(launch.loaded)
        self.camera_controller.follow(launch.follow)
        self.playback.play(launch.play or launch.ambient)
        if launch.ambient:
            self.mode = Ambient(world, self.camera_controller, self.display, self.playback, launch)

    @property
    def camera(self) -> Camera:
        return self.camera_controller.camera

    @property
    def doing(self) -> Doing:
        tasks = self.world.tasks
        if isinstance(self.mode, Page):
            return Doing.BROWSING
        if tasks.current:
            return Doing.CHANGING if tasks.is_changing_board else Doing.WORKING
        if not self.playback.playing:
            return Doing.PAUSED
        if not self.playback.is_running:
            return Doing.HELD
        return Doing.SETTLING if self.watch.is_searching else Doing.RUNNING

    @property
    def is_board_covered(self) -> bool:
        return self.sheet is not None or self.doing is Doing.BROWSING

    @property
    def stamp_keys(self) -> list[str]:
        """The names of the patterns that keys 1 to 9 choose under the board's rule."""
        usual = settings.Settings.stamp_keys
        return self.library_list.on_keys(self.settings.stamp_keys, usual, self.world.board.rule)

    def take_stamp(self, name: str) -> None:
        """Makes the pattern of that name the stamp, and brings back the board to lay it on."""
        self.pointer.stamp_tool.take(name)
        self.sheet = None
        self.enter(None)

    def note_generation_focused(self) -> None:
        self.wants_generation = False

    def choose(self, **changes: Any) -> None:
        """Changes those settings, and remembers the changes for the next launch."""
        self.settings = replace(self.settings, **changes)
        self._chosen |= changes
        self._apply_settings()

    def enter(self, mode: Mode | None) -> None:
        """Switches to that mode, or back to editing if it is None."""
        if (mode := mode or self._editing) is not self.mode:
            self.mode.leave()
            self.mode = self._editing  # It stays so if the new mode cannot start, as for lack of memory.
            mode.enter()
            self.mode = mode
            self._apply_settings()  # The last mode may have chosen a look and speed of its own.

    def catch_up(self) -> None:
        """Gives the waiting tasks a moment to finish. Call it before handling a key, so that Esc or quitting
        does not cancel what the key before it asked for."""
        self._run_tasks(self.catch_up_seconds)

    def close(self) -> list[str]:
        """Finishes what was asked for, saves, and returns any warnings that the user has yet to see."""
        world = self.world
        self.pointer.release()
        self._stop_work()
        for slot in self._background_slots():
            slot.drop()
        seen = self.notices.current()
        self.capture.stop_recording()
        # A task that is left, such as a save, was meant for the generation that a cancelled one was going to.
        if world.tasks.cancel() and world.tasks.current:
            self.notices.warn(f"Quitting stopped the board at generation {world.board.generation:,}")
        world.tasks.finish()
        with self.notices.catching():
            if self._chosen:
                settings.save(places.settings_file(), self._chosen)
        try:
            self.saver.save_output()
            if self._launch.hand_back:
                files.save(self._launch.hand_back, world.board.snapshot())
        except GpulifeError as error:
            with naming(str(error)):
                self.autosaver.save_on_exit(even_untouched=True)
            raise GpulifeError(f"{error}; `gpulife --resume` brings the board back") from None
        self.autosaver.save_on_exit()
        unseen = [notice for notice in self.notices.current() if notice not in seen]
        return [notice.text for notice in unseen if notice.level == "warning"]

    def stays_open_after(self, failure: GpulifeError) -> bool:
        """Returns whether the window should stay open after the user has quit and `close` has failed. It does
        so once for each unsaved board, to let them save that elsewhere."""
        has_had_chance = self._unsaved_at_quit == self.world.fingerprint
        if isinstance(failure, Fatal) or self.saver.is_saved or has_had_chance:
            return False
        self._unsaved_at_quit = self.world.fingerprint
        self.playback.play(False)
        self.sheet = None
        self.enter(None)
        self.saver.offer_save_as(f"Still open: {failure}. Quit again to leave anyway")
        return True

    # A frame

    def pass_time(self, seconds: float) -> None:
        for part in self._parts:
            part.pass_time(seconds)

    def tick(self, budget: float) -> bool:
        """Spends about `budget` seconds on each of the tasks, the running, the picture and the background
        jobs. Returns whether there is anything new to draw."""
        tasks, began = self.world.tasks, self.gpu.clock()
        news = tasks.collect() or self._is_animated
        # A long task must let the picture catch up, or its progress would never be seen.
        waits_for_picture = self.doing is Doing.WORKING and tasks.has_begun and self.display.is_refreshing
        if not waits_for_picture:
            self._run_tasks(budget)
        news |= self._has_new_progress()
        if self.doing not in (Doing.BROWSING, Doing.CHANGING):
            news |= self._run_and_show(budget)
        for part in self._parts:
            part.update()

        # Background jobs get the budget that is left, or more if the board has nothing new to show.
        if self.doing is Doing.RUNNING:
            spare = budget - (self.gpu.clock() - began)
        else:
            spare = 3 * budget if self.doing is Doing.BROWSING else budget
        for slot in self._background_slots():
            slot.run_until(self.gpu.clock() + spare)
            news |= not slot  # A job that has finished has a result to show.
        return news or self.foresight.has_news()

    @property
    def is_busy(self) -> bool:
        """Whether anything that was asked for is unfinished, apart from what a thread is doing."""
        if (self.world.tasks.current and not self.world.tasks.question) or self._counting:
            return True
        if self.is_hidden or self.doing is Doing.BROWSING:
            return bool(self._background_slots())
        return any(part.is_busy for part in self._parts) or not self._is_shown

    def seconds_until_busy(self) -> float:
        """Returns how long the window may sleep if no input comes."""
        if self.is_busy or (not self.is_hidden and (self._is_animated or self.capture.recording)):
            return 0
        waits = [_THREAD_POLL if self.world.tasks.waiting else math.inf, self.playback.seconds_until_due()]
        return max(0, min(*waits, *(part.due_at - self.gpu.clock() for part in self._parts)))

    def draw(self, target: Target) -> None:
        if isinstance(self.mode, Page):
            self.mode.draw(target, self.world.look)
        else:
            self.display.draw(target, self.camera, self._look, self.mode.ghosts())

    @property
    def _parts(self) -> list[Part]:
        return [self.mode, *self._lasting_parts]

    def _background_slots(self) -> list[JobSlot]:
        return [part.slot for part in self._parts if part.slot]

    def _run_tasks(self, budget: float) -> None:
        if self.world.tasks.current:
            self._stop_work()
            self.world.tasks.run_until(self.gpu.clock() + budget)

    def _has_new_progress(self) -> bool:
        """Returns whether a task has ended since the last call, or one is due to show how far it has got."""
        tasks = self.world.tasks
        is_working = tasks.current and not tasks.question
        progress = tasks.ended, (self.gpu.clock() // _PROGRESS_EVERY if is_working else None)
        before, self._progress_shown = self._progress_shown, progress
        return progress != before

    def _stop_work(self) -> None:
        self._counting.drop()
        for part in self._parts:
            part.stop_work()

    def _run_and_show(self, budget: float) -> bool:
        """Runs the board, counts it and brings its picture up to date. Returns whether there is anything new
        to draw. Stepping waits until the last count and picture are done, but the camera moves regardless."""
        world, clock, playback = self.world, self.gpu.clock, self.playback
        camera_before = self.camera
        news = self.camera_controller.is_busy
        if not (world.tasks.current or self._counting or self.display.is_refreshing):
            playback.run_until(clock() + budget)
        if not (world.is_counted or world.tasks.current or self._counting):
            self._counting.start(world.count(hurried=playback.is_hurried))
        if self._counting:
            self._counting.run_until(clock() + budget)
            news |= world.is_counted
        self.camera_controller.keep_up()
        if news or self.camera != camera_before:
            self.pointer.move(self.pointer.pixel)  # The view may have moved under a drag.
        if self.is_hidden:
            self.display.stop_work()
            return news
        self.display.aim_insets(
            self.camera, self.ui_scale, self.overlays, self.pointer.cell, self.pointer.loupe_scale
        )
        is_refreshed = self.display.refresh(
            self.camera, self._look, playback.is_running, clock() + 2 * budget
        )
        return is_refreshed or news

    @property
    def _is_shown(self) -> bool:
        """Whether the picture has caught up with the board and the camera."""
        return self.display.is_current(self.camera, self._look, self.playback.is_running)

    @property
    def _is_resting(self) -> bool:
        is_moving = self.pointer.drag or self.camera_controller.is_busy
        return self.doing is Doing.PAUSED and not is_moving and self._is_shown

    @property
    def _is_animated(self) -> bool:
        return self.pointer.is_scrolling or self.mode.is_animated

    def _is_time_held(self) -> bool:
        drag = self.pointer.drag
        is_unseen = self.is_hidden and not self.mode.runs_unseen
        return isinstance(self.mode, Page) or is_unseen or bool(drag and drag.holds_simulation)

    def _window_cells(self, pixels: tuple[int, int]) -> tuple[int, int]:
        cell_size = self._launch.cell_size or default_cell_size(self.host.content_scale)
        return limits.grid_to_fill(self.gpu, pixels, cell_size)

    # What the parts tell each other

    def _apply_settings(self) -> None:
        self.world.change_look(self.settings)
        self.playback.speed = self.settings.speed
        self.pointer.pen.size = self.settings.brush_size
        self.pointer.pen.soup_density = self.settings.soup_density

    def _show_opened(self) -> None:
        self.playback.play(False)
        self.pointer.cancel()
        self.pointer.selection.select(None)
        self.camera_controller.show_opened()

    def _pause_at(self, generation: int) -> None:
        if self.settings.pause_on_settle and self.playback.playing:
            self.playback.play(False)
            self.seeker.go_to(generation)

    # Drawing

    @property
    def _look(self) -> Look:
        """The look to draw with. Cells do not fade in on a paused board, because that cannot flicker, and
        what is painted on it must show at once."""
        look = self.world.look
        if look.reduced_flicker and not self.playback.is_running:
            return replace(look, reduced_flicker=False)
        return look

    def _draw_to_image(self, size: tuple[int, int] | None) -> Image.Image:
        camera = self.camera.resized(*size) if size else self.camera
        size = camera.width, camera.height
        if isinstance(self.mode, Page):
            return self.mode.picture(self.gpu, size, self.world.look)
        return draw_to_image(self.gpu, size, lambda target: self.display.draw(target, camera, self._look))
