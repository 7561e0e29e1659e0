"""The wall display plays one scene after another, and makes each ready while the one before it plays."""

import itertools
import math
import random
from collections.abc import Iterator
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
from gpulife.core.view.flight import Flight
from gpulife.editor.launch import Launch
from gpulife.editor.modes import camera_path, scenes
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
_SHORTEST, _LONGEST = 6.0, 90.0  # A scene lasts between so many seconds, whatever its speed.
# The user's pattern plays at the slowest of these speeds that gets through it in so many seconds.
_USUAL_SECONDS = 60
_SPEEDS = (15, 30, 60, 120, 240)
_MOST_READ_AHEAD = 2**28  # bytes
_TRACED = 64  # Only the last so many generations of a scene's lead leave trails.
# A board has burnt down to ash once it has changed at less than this share of its peak rate for so many
# seconds in a row. The share is lower for the user's own work, which may have lulls.
_ASH, _OWN_ASH = 0.08, 0.02
_ASH_SECONDS = 2
_COOL_THEMES, _OTHER_THEMES = ("ember", "aurora", "glacier", "orchid"), ("solar", "jade", "rose")


class Plan(NamedTuple):
    """Says how a board is shown."""

    flight: Flight
    speed: float
    look: dict[str, Any]
    ash: float = _OWN_ASH  # The board is done when it changes at less than this share of its peak rate.
    lead: int = 0  # So many generations are run, with trails, before it is seen.


def _themes_in_turn() -> Iterator[str]:
    """Every other scene gets colours that are neither blue nor purple."""
    turns = (itertools.cycle(random.sample(names, len(names))) for names in (_OTHER_THEMES, _COOL_THEMES))
    return itertools.chain.from_iterable(zip(*turns, strict=True))


class Ambient(Mode):
    """Plays the files in a folder, or the pattern that was opened, or else gpulife's own scenes. A look,
    speed, rule, grid size or cell size that was given as a flag holds for every scene."""

    cursor = "hidden"
    runs_unseen = False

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
        self._programme = itertools.cycle(scenes.programme(launch.grid.rule))
        self._themes = _themes_in_turn()
        self.slot: JobSlot = JobSlot(world.gpu, world.notices)
        self._next: tuple[Board, Plan] | None = None
        self._reading: Future[Loaded | None] | None = None
        self._said: set[str] = set()
        self._plan: Plan | None = None
        self._age = 0.0  # seconds since this scene began
        self._start = 0  # The scene is first seen at this generation.
        self._camera_time = 0.0  # generations since then, as far as the camera has got along its path
        self.scenes = 0  # This counts those shown so far, apart from the board that it was launched with.
        scale = camera_controller.camera.scale
        plan = Plan(camera_path.zooming(1, scale, scale, camera_controller.camera), playback.speed, {})
        self._aim_camera(plan)
        if world.board.population and not self._playlist:
            with suppress(GpulifeError):  # There may be no room for the copy that finds the camera's path.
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
        board_time = self._world.board.generation - self._start
        speed = min(self._playback.speed, _SPEEDS[-1])
        furthest = board_time + 1 + speed / 4
        self._camera_time = max(board_time, min(furthest, self._camera_time + seconds * speed))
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
        elif self._age > _SHORTEST:  # The next scene could not be made ready, so it is time to try again.
            self._age = 0
            self._prepare_next()

    # Showing a scene

    @property
    def _is_over(self) -> bool:
        # A board that has outgrown the GPU's memory stops with an offer, which nobody is there to answer.
        has_outgrown = not self._playback.playing and self._world.notices.offering
        if has_outgrown or not self._plan:
            return True
        is_done = self._camera_time >= self._plan.flight.seconds or self._quiet_seconds >= _ASH_SECONDS
        return self._age > (_SHORTEST if is_done else _LONGEST)

    def _show(self, board: Board, plan: Plan) -> Job[None]:
        world = self._world
        self._display.dissolve(self._camera_controller.camera, world.look, _FADE)
        yield from world.begin_again(board)
        world.notices.answer(accepted=False)
        self._begin(plan)
        self._display.prepare(self._camera_controller.camera)
        # The lead is a task of its own, so that it comes after any work that the new look has queued.
        world.tasks.add(world.advance(plan.lead, 1))
        self.scenes += 1
        self._prepare_next()

    def _begin(self, plan: Plan) -> None:
        world, flags = self._world, self._launch.choices
        theme = next(name for name in self._themes if name != world.look.theme)
        own = {"theme": theme, "colours": (), "grid_lines": False, **plan.look}
        world.change_look(replace(world.look, **{name: own[name] for name in own.keys() - flags.keys()}))
        # On an open grid, ships would leave the camera's path far behind.
        fastest = max(plan.speed, plan.flight.seconds / _SHORTEST) if world.board.grid.is_open else math.inf
        self._playback.speed = min(fastest, flags.get("speed", plan.speed))
        self._playback.play(True)
        self._plan = plan
        self._age = self._camera_time = 0.0
        self._start = world.board.generation + plan.lead
        self._most_activity = 0.0
        self._quiet_seconds = 0
        self._last_heat: tuple[int, float] | None = None  # It holds a generation, and the heat at that one.
        self._aim_camera(plan)

    def _aim_camera(self, plan: Plan) -> None:
        controller = self._camera_controller
        controller.show(
            camera_path.camera_at(plan.flight, self._camera_time, controller.camera, self._world.board.grid)
        )

    def _measure_activity(self, ash: float) -> None:
        """Counts the seconds in a row for which the board has been quiet. It is called once a second. Old
        heat lingers, so the activity is only the heat that each generation has added."""
        generation, heat = self._world.board.generation, self._world.picture.light.changing
        self._last_heat = self._last_heat or (generation, heat)
        last_generation, last_heat = self._last_heat
        passed = generation - last_generation
        if passed >= self._world.board.deepest_stride:
            lingering = last_heat * 0.5 ** (passed / half_life(self._world.look))
            activity = (heat - lingering) / passed
            self._last_heat = generation, heat
            self._most_activity = max(self._most_activity, activity)
            self._quiet_seconds = self._quiet_seconds + 1 if activity <= ash * self._most_activity else 0

    # Making the next one ready

    def _prepare_next(self) -> None:
        self._reading = self._reader.submit(self._read)

    def _read(self) -> Loaded | None:
        """Returns the next of the user's patterns, if there is one. This runs in a thread, so it also reads a
        snapshot's tiles, which would otherwise hold up a frame when the board takes them."""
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
                    scene = next(self._programme)
                    board, plan, unseen = self._board_and_plan_for(scene)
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
        flight = yield from camera_path.following(
            board, self._camera_controller.camera, self._launch.cell_size
        )
        speed = next((speed for speed in _SPEEDS if flight.seconds <= speed * _USUAL_SECONDS), _SPEEDS[-1])
        return Plan(flight, speed, {"trails": 24, "trail_mode": random.choice(("fade", "age"))})

    def _board_and_plan_for(self, scene: Scene) -> tuple[Board, Plan, int]:
        """Returns an empty board for that scene, its plan, and the number of generations to run without
        trails before the plan's own lead."""
        options, cell_size = self._launch.grid, self._launch.cell_size
        # Cells get more pixels on a 4K screen, so that they look as large there.
        unit = max(1, round(self._camera_controller.camera.height / 1080))
        first, last = (cell_size or scale * unit for scale in scene.scales)
        width, height = self._cells_in_view(min(first, last))
        size = options.size or (round(width * scene.overhang), round(height * scene.overhang))
        grid = Grid(*size, options.edges or scene.edges)
        board = Board(self._world.gpu, grid, options.rule or Rule.parse(scene.rule), options.kernel)
        flight = camera_path.zooming(
            round(scene.speed * scene.seconds), first, last, self._camera_controller.camera
        )
        look = {"trails": scene.trails, "trail_mode": scene.trail_mode}
        lead = scene.lead + int(scene.lead_by_height * grid.height)
        traced = min(lead, _TRACED)
        return board, Plan(flight, scene.speed, look, _ASH, traced), lead - traced

    def _cells_in_view(self, scale: float) -> tuple[int, int]:
        camera = self._camera_controller.camera
        return cells_to_fill((camera.width, camera.height), self._launch.cell_size or scale)

    def _say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._world.notices.warn(text)
