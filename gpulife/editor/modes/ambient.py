"""The wall display: one scene after another, each made ready while the one before it plays."""

import itertools
import math
import random
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from gpulife.core.cells.geometry import Grid
from gpulife.core.formats import Snapshot
from gpulife.core.rules.rule import Rule
from gpulife.core.system.errors import Fatal, GpulifeError, naming
from gpulife.core.system.jobs import Job, complete
from gpulife.core.view.camera import DEFAULT_CELL, cells_to_fill
from gpulife.core.view.look import THEMES
from gpulife.editor.launch import Launch
from gpulife.editor.modes import camera_path, scenes
from gpulife.editor.modes.camera_path import CameraPath
from gpulife.editor.modes.mode import Mode
from gpulife.editor.modes.playlist import Playlist
from gpulife.editor.modes.scenes import Scene
from gpulife.editor.views.camera_controller import CameraController
from gpulife.editor.views.display import Display
from gpulife.editor.world.autosaver import on_host
from gpulife.editor.world.documents import Loaded, make_board
from gpulife.editor.world.playback import Playback
from gpulife.editor.world.tasks import JobSlot
from gpulife.editor.world.world import World
from gpulife.gpu.engine import Board
from gpulife.gpu.picture.light import half_life

_FADE = 2.0  # seconds
_SHORTEST, _LONGEST = 6.0, 90.0  # seconds of a scene, whatever the speed
_USUAL = 60  # seconds that the user's pattern takes at most, at the first of these speeds that allows it
_SPEEDS = (15, 30, 60, 120, 240)
_MOST_READ_AHEAD = 2**28  # bytes
_TRACED = 64  # generations of a scene's lead that leave trails
_ASH, _OWN_ASH = 0.08, 0.02  # of the peak rate of change; the user's work may have lulls
_ASH_SECONDS = 2  # in a row
_DARK_THEMES = [name for name, theme in THEMES.items() if not theme.is_light and name != "colourblind"]


class Plan(NamedTuple):
    """How a board is shown."""

    path: CameraPath
    speed: float
    look: dict[str, Any]
    ash: float = _OWN_ASH  # a board that changes at less than this share of its peak rate is done
    lead: int = 0  # generations to run, with trails, before it is seen


class Ambient(Mode):
    """What was given as a flag holds for every scene: the look, speed, rule, and the size of grid or cell."""

    cursor, runs_unseen = "hidden", False

    def __init__(
        self,
        world: World,
        camera_controller: CameraController,
        display: Display,
        playback: Playback,
        launch: Launch,
    ) -> None:
        self._world, self._camera_controller, self._display = world, camera_controller, display
        self._playback, self._launch = playback, launch
        self._playlist = launch.folder and Playlist(launch.folder, launch.grid.overrides)
        self._own_work = launch.loaded if world.board.population else None
        self._reader = ThreadPoolExecutor(1)
        self._ours = itertools.cycle(scenes.programme(launch.grid.rule))
        self._themes = itertools.cycle(random.sample(_DARK_THEMES, len(_DARK_THEMES)))
        self.slot: JobSlot = JobSlot(world.gpu, world.notices)
        self._next: tuple[Board, Plan] | None = None
        self._reading: Future[Loaded | None] | None = None
        self._said: set[str] = set()
        self._plan: Plan | None = None
        self._age = 0.0  # of this scene, in seconds
        self._start, self._shown_time = 0, 0.0  # its first generation, and how many the camera is past that
        self.scenes = 0  # shown so far, after the board that it was launched with
        scale = camera_controller.camera.scale
        plan = Plan(camera_path.zooming(1, scale, scale), playback.speed, {})
        self._aim_camera(plan)
        if world.board.population and not self._playlist:
            with suppress(GpulifeError):  # there is no room for a copy
                plan = complete(self._plan_for(world.board))
            self._begin(plan._replace(look={"theme": world.look.theme, "colours": world.look.colours}))
        self._prepare_next()

    @property
    def is_animated(self) -> bool:
        return self._playback.playing

    @property
    def is_busy(self) -> bool:
        return bool(self.slot or self._reading or (self._next and self._is_over))

    def leave(self) -> None:
        self.slot.drop()
        self._reading = None
        if self._next:
            self._next[0].close()
            self._next = None

    def pass_time(self, seconds: float) -> None:
        if self._world.tasks.current or not self._playback.is_running:
            return
        before, self._age = self._age, self._age + seconds
        if not self._plan:
            return
        if int(self._age) > int(before):
            self._measure_activity(self._plan.ash)
        # The camera moves in every frame, also between generations, but does not run ahead of a slow board.
        done, speed = self._world.board.generation - self._start, min(self._playback.speed, _SPEEDS[-1])
        self._shown_time = max(done, min(done + 1 + speed / 4, self._shown_time + seconds * speed))
        self._aim_camera(self._plan)

    def update(self) -> None:
        if self._reading and self._reading.done():
            self.slot.start(self._prepare(self._reading))
            self._reading = None
        if self._world.tasks.current or self.slot or self._reading or not self._is_over:
            return
        if self._next:
            self._world.tasks.add(self._show(*self._next))
            self._next = None
        elif self._age > _SHORTEST:  # it could not be made ready
            self._age = 0
            self._prepare_next()

    # Showing a scene

    @property
    def _is_over(self) -> bool:
        has_outgrown = not self._playback.playing and self._world.notices.offering  # it asks what to do
        if has_outgrown or not self._plan:
            return True
        is_done = self._shown_time >= self._plan.path.generations or self._quiet_seconds >= _ASH_SECONDS
        return self._age > (_SHORTEST if is_done else _LONGEST)

    def _show(self, board: Board, plan: Plan) -> Job[None]:
        world = self._world
        self._display.dissolve(self._camera_controller.camera, world.look, _FADE)
        yield from world.begin_again(board)
        world.notices.answer(False)
        self._begin(plan)
        self._display.prepare(self._camera_controller.camera)
        world.tasks.add(world.advance(plan.lead, 1))  # after any work that the new look has queued
        self.scenes += 1
        self._prepare_next()

    def _begin(self, plan: Plan) -> None:
        world, flags = self._world, self._launch.choices
        theme = next(name for name in self._themes if name != world.look.theme)
        own = {"theme": theme, "colours": (), "grid_lines": False, **plan.look}
        world.change_look(replace(world.look, **{name: own[name] for name in own.keys() - flags.keys()}))
        # On an open grid, ships would leave the camera's path far behind.
        fastest = max(plan.speed, plan.path.generations / _SHORTEST) if world.board.grid.is_open else math.inf
        self._playback.speed = min(fastest, flags.get("speed", plan.speed))
        self._playback.play(True)
        self._plan, self._age, self._shown_time = plan, 0.0, 0.0
        self._start = world.board.generation + plan.lead
        self._most_activity, self._quiet_seconds = 0.0, 0
        self._last_heat: tuple[int, float] | None = None  # a generation, and the heat then
        self._aim_camera(plan)

    def _aim_camera(self, plan: Plan) -> None:
        controller = self._camera_controller
        controller.show(plan.path.camera_at(self._shown_time, controller.camera, self._world.board.grid))

    def _measure_activity(self, ash: float) -> None:
        """Old heat lingers, so only what has been added counts."""
        generation, heat = self._world.board.generation, self._world.picture.light.changing
        then, before = self._last_heat = self._last_heat or (generation, heat)
        if generation >= then + self._world.board.deepest_stride:
            kept = 0.5 ** ((generation - then) / half_life(self._world.look))
            activity, self._last_heat = (heat - kept * before) / (generation - then), (generation, heat)
            self._most_activity = max(self._most_activity, activity)
            self._quiet_seconds = self._quiet_seconds + 1 if activity <= ash * self._most_activity else 0

    # Making the next one ready

    def _prepare_next(self) -> None:
        self._reading = self._reader.submit(self._read)

    def _read(self) -> Loaded | None:
        """Runs on a thread. A snapshot would otherwise read its tiles only when the board takes them."""
        loaded = self._playlist.read_next() if self._playlist else self._own_work
        if isinstance(loaded, Snapshot) and loaded.nbytes <= _MOST_READ_AHEAD:
            return complete(on_host(loaded))
        return loaded

    def _prepare(self, reading: Future[Loaded | None]) -> Job[None]:
        playlist = self._playlist
        try:
            with naming(playlist.name if playlist else ""), ExitStack() as on_failure:
                if loaded := reading.result():
                    board, _ = yield from make_board(
                        self._world.gpu, loaded, self._launch.grid, lambda: self._cells_in_view(DEFAULT_CELL)
                    )
                    on_failure.callback(board.close)
                    plan = yield from self._plan_for(board)
                else:
                    if playlist:
                        self._say_once(f"There is no pattern to play in {playlist.name}")
                    scene = next(self._ours)
                    board, plan, unseen = self._set_out(scene)
                    on_failure.callback(board.close)
                    yield from board.reset(scene.soup, random.getrandbits(63))
                    yield from board.put(scene.draw(board.grid), "add")
                    yield from board.advance(unseen)
                self._next = board, plan
                on_failure.pop_all()
        except Fatal:
            raise
        except GpulifeError as error:
            self._say_once(f"Skipped: {error}")
            if playlist and playlist.skip_last():
                self._prepare_next()

    def _plan_for(self, board: Board) -> Job[Plan]:
        yield from board.count()
        if not board.population:
            raise GpulifeError("it has no live cells")
        path = yield from camera_path.following(board, self._camera_controller.camera, self._launch.cell_size)
        speed = next((speed for speed in _SPEEDS if path.generations <= speed * _USUAL), _SPEEDS[-1])
        return Plan(path, speed, {"trails": 24, "trail_mode": random.choice(("fade", "age"))})

    def _set_out(self, scene: Scene) -> tuple[Board, Plan, int]:
        options, cell_size = self._launch.grid, self._launch.cell_size
        unit = max(1, round(self._camera_controller.camera.height / 1080))  # as large to the eye at 4K
        first, last = (cell_size or scale * unit for scale in scene.scales)
        width, height = self._cells_in_view(min(first, last))
        size = options.size or (round(width * scene.overhang), round(height * scene.overhang))
        grid = Grid(*size, options.edges or scene.edges)
        board = Board(self._world.gpu, grid, options.rule or Rule.parse(scene.rule), options.kernel)
        path = camera_path.zooming(round(scene.speed * scene.seconds), first, last)
        look = {"trails": scene.trails, "trail_mode": scene.trail_mode}
        lead = scene.lead + int(scene.lead_by_height * grid.height)
        traced = min(lead, _TRACED)
        return board, Plan(path, scene.speed, look, _ASH, traced), lead - traced

    def _cells_in_view(self, scale: float) -> tuple[int, int]:
        camera = self._camera_controller.camera
        return cells_to_fill((camera.width, camera.height), self._launch.cell_size or scale)

    def _say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._world.notices.warn(text)
