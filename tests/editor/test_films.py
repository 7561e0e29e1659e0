"""Marks, and the film that is made of them."""

import json

import imageio_ffmpeg
import numpy as np
import pytest
from driver import Driver

from gpulife import Life
from gpulife.core.storage import sources
from gpulife.core.system import places
from gpulife.editor import dispatch
from gpulife.gpu.engine import Outgrown
from gpulife.gpu.picture.picture import Picture


@pytest.fixture
def marked(app):
    app.key("4")
    app.click((20, 15))
    app.key("Esc", "Q", "]", "]")
    app.do("go_to", 30)
    app.key("Q")
    return app


def test_a_mark_brings_back_its_view_and_generation_also_from_a_snapshot(gpu, marked, tmp_path):
    marked.host.chosen_path = tmp_path / "a.npz"
    marked.key("Ctrl+S")
    for app in (marked, Driver(gpu, loaded=sources.load(tmp_path / "a.npz"))):
        for generation, scale in ((0, 4), (30, 8)):
            app.key("/")
            assert (app.generation, app.editor.camera.scale) == (generation, scale)
            assert app.editor.camera.centre == pytest.approx((20, 15), abs=0.3)


def test_a_new_mark_is_a_change_to_save(marked, tmp_path):
    marked.host.chosen_path = tmp_path / "a.npz"
    marked.key("Ctrl+S", "]", "Q")
    assert not marked.editor.saver.is_saved


def test_the_film_leaves_the_board_and_can_be_made_again_from_what_is_saved(marked, tmp_path):
    marked.editor.pointer.move(None)
    app, before = marked, (marked.cells, marked.editor.world.fingerprint, marked.screen())
    app.key("Shift+F9")
    app.play(0.5)
    assert app.screen().max() > 200
    app.editor.film.set_size((160, 120))
    app.key("Enter")
    app.rest()
    assert not app.editor.is_board_covered and "Saved" in app.said
    assert np.array_equal(app.cells, before[0]) and app.editor.world.fingerprint == before[1]
    assert np.array_equal(app.screen(), before[2])
    flight, film, board = sorted(places.pictures_folder().iterdir())
    assert imageio_ffmpeg.count_frames_and_secs(film)[0] == 90
    assert [(view["cell_size"], view["generation"]) for view in json.loads(flight.read_text())] == [
        (4, 0),
        (8, 30),
    ]
    with Life.open(board) as life:
        life.render(tmp_path / "again.mp4", flight=flight, resolution=(160, 120))
    assert (tmp_path / "again.mp4").read_bytes() == film.read_bytes()


def test_only_esc_cancels_and_nothing_is_left(marked):
    marked.key("Shift+F9")
    marked.editor.film.set_size((160, 120))
    marked.give("render_film")
    while not marked.editor.film.progress:
        marked.tick(budget=0)
    dispatch.press_key(marked.editor, "C")
    assert marked.editor.film.rendering
    marked.key("Esc")
    assert marked.live and not list(places.pictures_folder().iterdir())


@pytest.mark.parametrize("keys", ["S", "S ] ] Q", "S Q ] Q"])
def test_a_film_moves_whatever_has_been_marked(app, keys):
    app.key(*keys.split(), "Shift+F9")
    views = app.editor.film.flight.waypoints
    assert (
        views[0].generation == 0 and views[-1].generation > 20 and views[0].cell_size != views[-1].cell_size
    )


def test_a_held_key_zooms_at_a_steady_rate_and_ends_sharp(gpu):
    app = Driver(gpu, (64, 64), cell_size=1)
    dispatch.press_key(app.editor, "]")
    dispatch.hold_key(app.editor, "]")
    app.play(0.8)
    scales = [(app.tick(1 / 60), app.editor.camera.scale)[1] for _ in range(30)]
    rates = np.diff(np.log(scales))
    assert rates.min() > 0.9 * rates.max() > 0
    dispatch.release_key(app.editor, "]")
    app.rest()
    assert app.editor.camera.scale in (8, 12, 16, 24)


def test_the_film_of_one_wide_mark_begins_there_and_ends_on_what_lives(gpu):
    app = Driver(gpu, (400, 300), cell_size=1)
    app.do("box")
    app.drag((250, 190), (251, 191))
    app.key("Q", "Shift+F9")
    first, last = app.editor.film.flight.waypoints
    assert first == app.editor.marks.all[0] and last.centre == (251, 191)


def test_the_first_step_back_through_the_marks_leads_to_the_last(gpu, marked, tmp_path):
    marked.host.chosen_path = tmp_path / "a.npz"
    marked.key("Ctrl+S")
    app = Driver(gpu, loaded=sources.load(tmp_path / "a.npz"))
    app.key("PageUp")
    assert "Mark 2 of 2" in app.said


def test_a_film_whose_pattern_outgrows_the_memory_is_kept_as_far_as_it_got(marked, monkeypatch):
    marked.key("Shift+F9")
    marked.editor.film.set_size((160, 120))
    fast_forward = Picture.fast_forward

    def until_outgrown(picture, *arguments):
        if marked.editor.film.progress > 0.1:
            raise Outgrown(3)
        return fast_forward(picture, *arguments)

    monkeypatch.setattr(Picture, "fast_forward", until_outgrown)
    marked.key("Enter")
    (film,) = places.pictures_folder().glob("*.mp4")
    assert "ends early" in marked.said and 9 < imageio_ffmpeg.count_frames_and_secs(film)[0] < 90
