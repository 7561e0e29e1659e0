"""Seeded soups, from a generator whose numbers numpy promises never to change."""

import numpy as np


def plain(seed, side):
    return np.random.RandomState(seed).rand(side, side) < 0.4


def symmetric(seed, side):
    """A field of small mirrored and turned soups, whose ash is rich in rare and touching objects."""
    random, pitch = np.random.RandomState(seed), 96
    field = np.zeros((side, side), bool)
    for y in range(0, side - 32, pitch):
        for x in range(0, side - 32, pitch):
            cells = random.rand(*[random.randint(24, 32)] * 2) < 0.5
            for _ in range(random.randint(2, 4)):
                image = (np.fliplr, np.flipud, np.transpose, np.flip)[random.randint(4)]
                cells = cells ^ image(cells) if (cells != image(cells)).any() else cells
            field[y : y + len(cells), x : x + len(cells)] = cells
    return field
