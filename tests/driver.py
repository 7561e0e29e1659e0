"""Drives a real editor, on a real board, without a window."""

import time
from concurrent.futures import Future
from contextlib import closing

import numpy as np
from boards import cells_of

from gpulife.editor import commands
from gpulife.editor.editor import Editor
from gpulife.editor.launch import Launch
from gpulife.gpu.opening import GridOptions
from gpulife.gpu.renderer import photograph


class Host:
    clipboard = ""
    is_fullscreen = closed = False
    chosen_path = None
    times_asked = 0

    def ask_path(self, saving, near):
        self.times_asked += 1
        answer = Future()
        answer.set_result(self.chosen_path)
        return answer

    def close(self):
        self.closed = True


class Driver:
    """By default the grid follows a 160x120 window, and so has 40x30 cells."""

    def __init__(self, gpu, size=None, pixels=(160, 120), grid=None, **launch):
        self.host = Host()
        self.editor = Editor(gpu, self.host, Launch(grid=grid or GridOptions(size), **launch), pixels)
        self.now = time.monotonic()
        self.rest()

    @property
    def cells(self):
        return cells_of(self.editor.board)

    @property
    def live(self):
        return {(x, y) for y, x in np.argwhere(self.cells).tolist()}

    @property
    def generation(self):
        return self.editor.board.generation

    @property
    def said(self):
        return " | ".join(notice.text for notice in self.editor.notices.current())

    def screen(self):
        camera = self.editor.stage.camera
        with closing(photograph(self.editor.gpu, (camera.width, camera.height), self.editor.draw)) as image:
            return np.asarray(image).astype(int)

    def tick(self, seconds=0.0, budget=60):
        self.now += seconds * 1.00001  # rounding must not leave the clock just short of a generation
        return self.editor.tick(self.now, budget)

    def rest(self):
        """Ticks, with the clock standing still, until all that was asked for is done."""
        self.tick()
        while self.editor.work.current or self.editor.work.waiting or not self._shown():
            self.tick()

    def play(self, seconds, fps=60):
        for _ in range(round(seconds * fps)):
            self.tick(1 / fps)

    def key(self, *keys):
        for key in keys:
            commands.press_key(self.editor, key)
            self.rest()

    def do(self, name, *values):
        commands.perform(self.editor, name, *values)
        self.rest()

    def pixel(self, cell):
        return self.editor.stage.camera.pixel_of((cell[0] + 0.5, cell[1] + 0.5))

    def hover(self, cell):
        self.editor.tools.move(self.pixel(cell))
        self.rest()

    def press(self, cell, button="left", held=""):
        self.editor.tools.press(button, self.pixel(cell), held.split())
        self.rest()

    def release(self):
        self.editor.tools.release()
        self.rest()

    def drag(self, first, *others, button="left", held=""):
        self.press(first, button, held)
        for cell in others:
            self.hover(cell)
        self.release()

    click = drag

    def resize(self, pixels):
        self.editor.stage.resize_view(pixels, 0)
        self.rest()

    def _shown(self):
        return self.editor.atlas or self.editor.stage.is_current
