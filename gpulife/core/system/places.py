"""Finds the folders for the user's settings, autosaves and pictures."""

import itertools
from pathlib import Path

import platformdirs


def settings_file() -> Path:
    return platformdirs.user_config_path("gpulife", appauthor=False) / "settings.json"


def autosave_folder() -> Path:
    return platformdirs.user_state_path("gpulife", appauthor=False) / "autosaves"


def pictures_folder() -> Path:
    return platformdirs.user_pictures_path() / "gpulife"


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    """Returns a path in the folder that no file had, by adding a number to the stem if need be.

    It creates the file empty, so that nothing else can take the name before it is written.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for attempt in itertools.count(1):
        path = folder / f"{stem}{f'-{attempt}' if attempt > 1 else ''}{suffix}"
        try:
            path.touch(exist_ok=False)
            break
        except FileExistsError:
            continue
    return path
