"""The population since the last edit, as a strip to drag along."""

from slimgui import imgui

from gpulife.editor import commands
from gpulife.ui.style import packed
from gpulife.ui.widgets import Widgets, diamond

_HEIGHT, _INSET = 52, 7
_MOST_POINTS = 120


def draw(ui: Widgets) -> None:
    world, palette = ui.editor.world, ui.palette
    timeline, now = world.timeline, ui.editor.display.generation
    (x, y), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()[0]
    imgui.invisible_button("timeline", (width, _HEIGHT))
    lines = imgui.get_window_draw_list()
    lines.add_rect_filled((x, y), (x + width, y + _HEIGHT), packed(palette.on_lead, 0.75), 6)
    span = timeline.end - timeline.start  # generations
    length = width - 2 * _INSET
    label = "Population"

    def across(generation: int) -> float:
        return x + _INSET + length * max(0, min(1, (generation - timeline.start) / span))

    if span:
        samples = sorted(timeline.populations.items())
        # Thin the samples, but always keep the last.
        samples = samples[: -1 : 1 + len(samples) // _MOST_POINTS] + samples[-1:]
        counts = [count for _, count in samples]
        low, high = min(counts, default=0), max(counts, default=0)
        up = (_HEIGHT - 28) / max(1, high - low)
        points = [(across(at), y + _HEIGHT - 5 - (count - low) * up) for at, count in samples]
        past = sum(at <= now for at, _ in samples)
        for part, opacity in ((points[:past], 1.0), (points[max(0, past - 1) :], 0.35)):
            if len(part) > 1:
                lines.add_polyline(part, packed(palette.lead, opacity), imgui.DrawFlags.NONE, 1.5)
        for mark in world.drawing.marks:
            if timeline.start <= mark.generation <= timeline.end:
                diamond(lines, (across(mark.generation), y + _HEIGHT - 5), packed(palette.accent))
        lines.add_rect_filled(
            (across(now) - 1, y + 21), (across(now) + 1, y + _HEIGHT - 3), packed(palette.text), 1
        )
        # The last of a quick drag's movement comes in the same frame as its release.
        is_dragged = imgui.is_item_active() or imgui.is_item_deactivated()
        if imgui.is_item_hovered() or is_dragged:
            share = max(0, min(1, (imgui.get_io().mouse_pos[0] - x - _INSET) / length))
            pointed = timeline.start + round(share * span)
            label = f"Go to {pointed:,}"
            lines.add_line(
                (across(pointed), y + 21), (across(pointed), y + _HEIGHT - 3), packed(palette.accent)
            )
            if imgui.is_item_activated() or (is_dragged and imgui.get_io().mouse_delta[0]):
                ui.perform(commands.SEEK, pointed)
    else:
        ui.tooltip(commands.SEEK)
    population = f"{world.population:,}"
    lines.add_text((x + _INSET, y + 2), packed(palette.dim), label)
    lines.add_text(
        (x + width - _INSET - imgui.calc_text_size(population)[0], y + 2), packed(palette.text), population
    )
