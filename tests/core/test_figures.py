"""Lines, boxes, rings, words and pictures as patterns."""

import io
import math

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

from gpulife import GpulifeError, Pattern
from gpulife.core.cells import figures
from gpulife.core.cells.shapes import brush_stroke
from gpulife.core.formats import Overrides, parse
from gpulife.core.formats.halftone import Halftone

SIZES = [(1, 1), (2, 2), (3, 3), (4, 4), (7, 7), (2, 100), (100, 3), (1, 9), (50, 31), (64, 64), (1001, 1001)]


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_a_ring_is_closed_thin_and_symmetric(width, height):
    ring, disc = (
        Pattern.load(f"ring:{width}x{height}").to_array(),
        figures.ring(width, height, True).to_array(),
    )
    assert ring.shape == disc.shape == (height, width)
    assert np.array_equal(ring, ring[::-1]) and np.array_equal(ring, ring[:, ::-1])
    assert np.array_equal(ring.T, Pattern.load(f"ring:{height}x{width}").to_array())
    assert ndimage.label(ring, np.ones((3, 3)))[1] == 1
    assert np.array_equal(ndimage.binary_fill_holes(ring), disc)
    assert np.array_equal(ring, disc & ~ndimage.binary_erosion(disc))


def test_a_large_ring_has_its_circles_area_and_costs_only_its_rows():
    assert figures.ring(60_001, 60_001, True).population == pytest.approx(math.pi * 60_001**2 / 4, rel=1e-6)
    assert len(figures.ring(60_001, 60_001).local_runs().xs) <= 2 * 60_001


@pytest.mark.parametrize(
    ("name", "population"), [("box:5x4", 14), ("box:1x7", 7), ("box:3", 8), ("ring:1", 1)]
)
def test_outlines(name, population):
    assert Pattern.load(name).population == population


@pytest.mark.parametrize(("dx", "dy"), [(100, 32), (-7, 19), (5, -5), (0, 0), (0, -9)])
def test_a_line_has_a_cell_for_each_step_and_stays_on_its_course(dx, dy):
    cells = Pattern.load(f"line:{dx},{dy}").to_array()
    ys, xs = np.nonzero(cells)
    xs, ys, steps = xs + min(0, dx), ys + min(0, dy), max(abs(dx), abs(dy))
    assert cells.shape == (abs(dy) + 1, abs(dx) + 1) and len(xs) == steps + 1
    assert np.abs(xs * dy - ys * dx).max() <= steps / 2


@pytest.mark.parametrize("size", range(1, 65))
def test_brushes_share_a_centre(size):
    brush, smaller = (brush_stroke((0, 0), (0, 0), one) for one in (size, max(1, size - 1)))
    assert brush.bounds.x + brush.bounds.right == 1 and brush.union(smaller) == brush
    assert np.array_equal(brush.to_array(), np.rot90(brush.to_array())) and (size == 1 or brush != smaller)


def test_a_spray_has_its_density_and_gets_no_denser_where_it_overlaps():
    area = figures.box(1500, 1000, True)
    soup = figures.sprayed(area, 0.3, seed=4)
    assert soup.population / area.population == pytest.approx(0.3, abs=0.002)
    assert soup.union(figures.sprayed(figures.box(99, 99, True).moved(5, 7), 0.3, seed=4)) == soup
    cells = soup.to_array()
    assert (cells[1:] & cells[:-1]).mean() == pytest.approx(0.09, abs=0.002)


@pytest.mark.parametrize("size", [8, 40, 2000])
def test_words_scale_with_their_size(size):
    words = Pattern.load(f"text:{size}:H/H: H").to_array()
    assert ndimage.label(Pattern.load(f"text:{size}:H H").to_array())[1] == 2
    assert Pattern.load(f"text:{size}:H").height == pytest.approx(0.66 * size, abs=1 + size / 50)
    assert words.shape[1] > 2 * size


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("text:20:a漢", "no letter for U\\+6F22"),
        ("text:20:", "1 to 1,000 characters"),
        ("text:2:a", "5 to 10,000"),
        ("text:9000:" + "long " * 20, "too many"),
        ("ring:0", "1 to 262,144"),
        ("box:3x4x5", "box:WxH"),
        ("line:5", "line:DX,DY"),
        ("line:9999999999,1", "up to 262,144"),
    ],
)
def test_refusals(name, cause):
    with pytest.raises(GpulifeError, match=cause):
        Pattern.load(name)


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("invert", [False, True])
def test_dithering_turns_brightness_into_density(invert):
    cells = Pattern.from_image(Image.linear_gradient("L"), 400, dither=True, invert=invert).to_array()
    densities = [band.mean() for band in np.array_split(cells[::-1] if invert else cells, 5)]
    assert densities == pytest.approx([0.1, 0.3, 0.5, 0.7, 0.9], abs=0.05) and cells.shape[1] == 400


def test_a_photograph_is_turned_upright_and_scaled():
    photo = Image.new("L", (3000, 2000), 60)
    photo.paste(255, (0, 0, 1000, 2000))
    exif = Image.Exif()
    exif[0x112] = 6  # Its left side belongs at the top.
    cells = parse(
        saved(photo, "JPEG", exif=exif), "photo", Overrides(width=100, dither=True)
    ).cells.to_array()
    assert (
        cells.shape == (150, 100) and cells[:48].all() and cells[52:].mean() == pytest.approx(0.24, abs=0.02)
    )


@pytest.mark.parametrize(("paper", "ink"), [("white", "black"), ("navy", "yellow"), ((0, 0, 0, 0), "black")])
def test_a_drawing_is_its_ink_at_any_width_and_is_not_dithered(paper, ink):
    drawing = Image.new("RGBA", (400, 300), paper)
    ImageDraw.Draw(drawing).rectangle((100, 100, 299, 199), ink)
    assert Pattern.from_image(drawing).population == 200 * 100
    assert Pattern.from_image(drawing, 40).to_array().tolist() == np.ones((10, 20)).tolist()
    assert Halftone.to_hold(drawing, (999, 999)).cells().population == 200 * 100


def test_width_is_only_for_images():
    with pytest.raises(GpulifeError, match="--width"):
        parse("3o!", "paste", Overrides(width=9))


def test_a_shaded_thing_on_a_plain_ground_is_dithered_and_smoothed_letters_are_not():
    ball, letters = Image.new("L", (900, 600)), Image.new("L", (900, 600), 255)
    ball.paste(ImageOps.invert(Image.radial_gradient("L")), (300, 200))
    ImageDraw.Draw(letters).text((10, 10), "The quick brown fox jumps\n" * 8, 0, font_size=60)
    assert Halftone.to_hold(ball, (999, 999)).dither and not Halftone.to_hold(letters, (999, 999)).dither
