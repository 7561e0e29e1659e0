"""Drives a real editor, on a real board, without a window."""

from concurrent.futures import Future
from contextlib import closing

import numpy as np
from boards import cells_of

from gpulife.core.cells.cells import Cells
from gpulife.editor import commands, dispatch
from gpulife.editor.editor import Editor
from gpulife.editor.launch import Launch
from gpulife.gpu.engine.opening import GridOptions
from gpulife.gpu.picture.renderer import draw_to_image


def answered(value):
    answer = Future()
    answer.set_result(value)
    return answer


class Host:
    clipboard, clipboard_picture = "", b""
    is_fullscreen = closed = False
    chosen_path = None
    times_asked = 0
    content_scale = 1

    def ask_path(self, saving, near):
        self.times_asked, self.offered = self.times_asked + 1, near
        return answered(self.chosen_path)

    def read_clipboard(self):
        return answered(self.clipboard)

    def read_clipboard_picture(self):
        return answered(self.clipboard_picture)

    def write_clipboard(self, text):
        self.clipboard = text

    def close(self):
        self.closed = True


class Driver:
    """By default the grid follows a 160x120 window, and so has 40x30 cells."""

    def __init__(self, gpu, size=None, pixels=(160, 120), grid=None, host=None, **launch):
        self.host = host or Host()
        self.editor = Editor(gpu, self.host, Launch(grid=grid or GridOptions(size), **launch), pixels)
        self.rest()

    @property
    def cells(self):
        return cells_of(self.editor.world.board)

    @property
    def live(self):
        xs, ys, lengths = Cells.from_tiles(self.editor.world.board.read()).runs()
        return {
            (x + n, y)
            for x, y, length in zip(*map(np.ndarray.tolist, (xs, ys, lengths)), strict=True)
            for n in range(length)
        }

    @property
    def generation(self):
        return self.editor.world.board.generation

    @property
    def said(self):
        return " | ".join(notice.text for notice in self.editor.notices.current())

    def screen(self):
        camera = self.editor.camera
        with closing(
            draw_to_image(self.editor.gpu, (camera.width, camera.height), self.editor.draw)
        ) as image:
            return np.asarray(image).astype(int)

    def tick(self, seconds=0.0, budget=60):
        self.editor.pass_time(seconds)
        return self.editor.tick(budget)

    def rest(self):
        """Ticks, with the board's time standing still, until all that was asked for is done."""
        editor = self.editor
        self.tick()
        while editor.is_busy or editor.world.tasks.waiting:
            if editor.mode is editor.film and editor.film.flight and not editor.film.rendering:
                break  # A preview never ends.
            editor.camera_controller.pass_time(1)
            editor.display.pass_time(10)
            self.tick()

    def think(self):
        """Until the foresight and the naming have their answers."""
        self.tick()
        for part in (self.editor.foresight, self.editor.namer):
            while part.is_pending:
                part.due_at = min(part.due_at, 0) if not part.slot else part.due_at
                self.tick()

    def play(self, seconds, fps=60):
        for _ in range(round(seconds * fps)):
            self.tick(1 / fps)

    def key(self, *keys):
        for key in keys:
            dispatch.press_key(self.editor, key)
            self.rest()

    def give(self, name, *values):
        """Without waiting for it."""
        dispatch.perform(self.editor, commands.COMMANDS[name], *values)

    def do(self, name, *values):
        self.give(name, *values)
        self.rest()

    def pixel(self, cell):
        return self.editor.camera.pixel_of((cell[0] + 0.5, cell[1] + 0.5))

    def hover(self, cell):
        self.editor.pointer.move(self.pixel(cell))
        self.rest()

    def press(self, cell, button="left", held=""):
        self.editor.pointer.press(button, self.pixel(cell), held.split())
        self.rest()

    def release(self):
        self.editor.pointer.release()
        self.rest()

    def drag(self, first, *others, button="left", held=""):
        self.press(first, button, held)
        for cell in others:
            self.hover(cell)
        self.release()

    click = drag

    def resize(self, pixels):
        self.editor.camera_controller.resize_view(pixels, 0, self.host.content_scale)
        self.rest()
