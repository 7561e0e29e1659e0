"""Copies of the picture, in checkpoints and in snapshots."""

from dataclasses import replace

import numpy as np
import pytest
from boards import cells_of
from viewer import Scene

from gpulife.core.cells.geometry import Grid
from gpulife.core.system.errors import GpulifeError
from gpulife.gpu.picture.copies import from_arrays, to_arrays


def after(gpu, generations, **look):
    scene = Scene(gpu, (160, 128), soup=0.3, **look)
    scene.see(scene.whole(1))
    return scene.fast_forward(generations)


@pytest.mark.parametrize("trail_mode", ["fade", "exposure", "age"])
def test_a_copy_comes_back_from_arrays_before_there_is_any_view(gpu, trail_mode):
    saved = after(gpu, 90, trail_mode=trail_mode)
    arrays = to_arrays(saved.picture.copy(saved.look), saved.board.grid)
    opened = Scene(gpu, (160, 128), cells_of(saved.board), trail_mode=trail_mode)
    opened.board.generation = 90
    opened.picture.restore(from_arrays(arrays, opened.board.grid), 90, opened.look)
    for scale in (2, 1 / 4):
        assert np.array_equal(opened.see(opened.whole(scale)), saved.see(saved.whole(scale)))


def test_damaged_or_foreign_arrays_are_refused_or_harmless(gpu):
    scene = after(gpu, 20)
    grid, arrays = scene.board.grid, to_arrays(scene.picture.copy(scene.look), scene.board.grid)
    with pytest.raises(GpulifeError):
        from_arrays(arrays, Grid(64, 64))
    for name, values in arrays.items():
        for damaged in ({}, {name: values[:0].ravel()}, {name: values.astype(str)}, {name: values * np.nan}):
            with pytest.raises(GpulifeError):
                from_arrays({key: arrays[key] for key in arrays if key != name} | damaged, grid)
    words = arrays["numbers"].tobytes().split()
    for index in range(len(words)):
        for word in (b"-5", b"0", b"3", b"9" * 30):
            numbers = np.frombuffer(b" ".join([*words[:index], word, *words[index + 1 :]]), np.uint8)
            try:
                copy = from_arrays(arrays | {"numbers": numbers}, grid)
            except GpulifeError:
                continue
            scene.picture.restore(copy, 20, scene.look)
            scene.see(scene.whole(1 / 2))


@pytest.mark.parametrize(
    ("change", "soon", "later"),
    [
        ({}, True, True),
        ({"trail_mode": "activity"}, True, True),
        ({"trail_mode": "age"}, True, True),
        ({"trails": 10}, False, True),
        ({"trail_mode": "exposure"}, False, False),
    ],
)
def test_a_copy_leads_to_the_picture_in_another_look_once_the_difference_has_faded(gpu, change, soon, later):
    scene = after(gpu, 100)
    copy, look = scene.picture.copy(scene.look), replace(scene.look, **change)
    assert [scene.picture.leads_to(copy, 100, at, look) for at in (110, 1000)] == [soon, later]
    assert scene.picture.is_exact(look) == soon
