"""The bar under a film's preview, which chooses its size and length, and then shows the rendering's
progress."""

from slimgui import imgui

from gpulife.core.system.plain_text import counted
from gpulife.editor import commands
from gpulife.editor.modes.film import LENGTHS, SIZES
from gpulife.ui.style import DOT, MARGIN, packed
from gpulife.ui.widgets import Widgets

_WIDTH = 560


def draw(ui: Widgets) -> None:
    film, room = ui.editor.film, imgui.get_io().display_size
    with ui.card("film", (room[0] / 2, room[1] - 2 * MARGIN), (0.5, 1), (min(_WIDTH, room[0]), 0)):
        if not film.flight:
            imgui.text("Planning the flight…")
        elif film.rendering:
            imgui.text("Rendering at {} × {}".format(*film.size) + f"{DOT}{film.progress:.0%}")
            _bar(ui, film.progress)
        else:
            marks = len(ui.editor.marks.all)
            what = (
                f"through {counted(marks, 'mark')}"
                if marks > 1
                else "of a pull-back; Q marks views of your own"
            )
            imgui.text(f"Preview {what}")
            _bar(ui, film.time / film.flight.seconds)
            ui.choice(commands.FILM_SIZE, SIZES, film.size, width=56)
            imgui.same_line(spacing=12)
            if imgui.begin_child(
                "length", (160, imgui.get_frame_height()), window_flags=imgui.WindowFlags.NO_NAV
            ):
                seconds = round(film.flight.seconds)
                ui.slider(commands.FILM_LENGTH, LENGTHS, seconds, counted(seconds, "second"))
            imgui.end_child()
            imgui.same_line(spacing=12)
            ui.button(commands.RENDER_FILM, "Render", 100, on=True)
            imgui.same_line()
        ui.button(commands.FILM, "Cancel" if film.rendering else "Close", 66)


def _bar(ui: Widgets, share: float) -> None:
    (x, y), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()[0]
    for length, colour in ((width, ui.palette.control), (width * min(1, share), ui.palette.lead)):
        imgui.get_window_draw_list().add_rect_filled((x, y), (x + length, y + 4), packed(colour), 2)
    imgui.dummy((width, 6))
