"""Draws previews of rules side by side in one picture, with their names."""

import math
from collections.abc import Sequence

import font_source_sans_pro
from PIL import Image, ImageDraw, ImageFont

from gpulife.core.view.look import Look, mixed
from gpulife.core.view.rule_preview import RulePreview

_SCALE = 2  # pixels a cell
_LABEL, _GAP = 44, 12  # pixels
_FONTS = font_source_sans_pro.font_files_ttf


def contact_sheet(previews: Sequence[RulePreview], look: Look) -> Image.Image:
    theme = look.active_theme
    width, height = (_SCALE * side for side in previews[0].size)
    rows = round(math.sqrt(len(previews) / 1.3))
    columns = -(-len(previews) // rows)
    across, down = width + _GAP, height + _LABEL + _GAP

    def ink(strength: float) -> tuple[int, ...]:
        return tuple(round(255 * value) for value in mixed(theme.background, theme.young, strength))

    sheet = Image.new("RGB", (columns * across + _GAP, -(-len(previews) // columns) * down + _GAP), ink(0.06))
    large = ImageFont.truetype(_FONTS["SourceSansProSemibold"], 17)
    small = ImageFont.truetype(_FONTS["SourceSansPro"], 14)
    for index, preview in enumerate(previews):
        entry = preview.entry
        card = Image.new("RGB", (width, height + _LABEL), ink(0.06))
        card.paste(Image.fromarray(preview.pixels(look)).resize((width, height), Image.Resampling.NEAREST))
        draw = ImageDraw.Draw(card)
        draw.text((2, height + 21), entry.title, ink(1), large, "ls")
        fits_beside = large.getlength(entry.title) + small.getlength(entry.rule) < width - 12
        if entry.name and fits_beside:
            draw.text((width - 2, height + 21), entry.rule, ink(0.6), small, "rs")
        draw.text((2, height + 39), entry.about or ("" if fits_beside else entry.rule), ink(0.6), small, "ls")
        sheet.paste(card, (_GAP + index % columns * across, _GAP + index // columns * down))
    return sheet
