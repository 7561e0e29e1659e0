"""Loads and saves the choices that are remembered from one launch to the next."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from gpulife.core.cells.shapes import MAX_BRUSH_SIZE
from gpulife.core.options.table import FASTEST, SLOWEST
from gpulife.core.storage.atomic import atomic_write
from gpulife.core.system import places
from gpulife.core.system.errors import GpulifeError
from gpulife.core.view.look import THEMES, Look

VERSION = 1
OWN_COLOURS = "your colours"  # The list of themes has them under this name.
_STAMPS = "glider lwss gosper-glider-gun r-pentomino acorn pulsar t-tetromino figure-eight pond-collision"


@dataclass(frozen=True)
class Settings(Look):
    speed: float = 30  # It is in generations a second, and "max" is infinite.
    brush_size: int = 1
    soup_density: float = 0.35
    foresight: bool = True
    pause_on_settle: bool = False
    stamp_keys: tuple[str, ...] = tuple(_STAMPS.split())
    open_sections: tuple[str, ...] = ("Draw",)
    own_colours: tuple[str, ...] = ()  # The user's `colours` wait here while a theme is in use.

    @property
    def themes(self) -> list[str]:
        return [*THEMES, OWN_COLOURS] if self.colours or self.own_colours else list(THEMES)

    @property
    def theme_in_use(self) -> str:
        return OWN_COLOURS if self.colours else self.theme

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            allowed_types = _MIXED_TYPES.get(field.type, (type(field.default),))
            is_sensible = _SENSIBLE.get(field.name, lambda _: True)
            if type(value) not in allowed_types or not is_sensible(value):
                raise GpulifeError(f"{field.name} cannot be {value!r:.40}")
        super().__post_init__()


# A field's value must have the type of its default, unless the field is declared as one of these.
_MIXED_TYPES: dict[object, tuple[type, ...]] = {float: (int, float), bool | None: (bool, type(None))}
_SENSIBLE: dict[str, Callable[[Any], bool]] = {
    "speed": lambda speed: speed == math.inf or SLOWEST <= speed <= FASTEST,
    "brush_size": lambda size: 1 <= size <= MAX_BRUSH_SIZE,
    "soup_density": lambda density: 0 <= density <= 1,
    "stamp_keys": lambda names: len(names) == 9 and all(isinstance(name, str) for name in names),
    "colours": lambda names: all(isinstance(name, str) for name in names),
    "own_colours": lambda names: all(isinstance(name, str) for name in names),
    "open_sections": lambda names: all(isinstance(name, str) for name in names),
}


def load(path: Path, read_only: bool = False) -> tuple[Settings, str | None]:
    """Returns the stored settings, and a warning if the defaults apply because the file could not be used. A
    damaged file is renamed, unless `read_only` is set."""
    try:
        return _from_stored(_read(path)), None
    except OSError as error:
        return Settings(), f"cannot read {path}: {error.strerror}"
    except (ValueError, RecursionError, GpulifeError) as error:
        if read_only:
            return Settings(), f"{path} is damaged ({error}), so the defaults apply"
        try:
            aside = places.unused_path(path.parent, path.stem + "-damaged", ".json")
            path.replace(aside)
            outcome = f"it is now {aside}"
        except OSError:
            outcome = f"{path} could not be moved"
        return Settings(), f"the settings file is damaged ({error}), so the defaults apply; {outcome}"


def save(path: Path, changes: Mapping[str, Any]) -> None:
    """Adds the changes to what the file holds. That keeps the changes that other windows have made, and
    leaves out the settings that this one was given as flags."""
    try:
        stored = _read(path)
        path.parent.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise GpulifeError(f"cannot keep the settings in {path}: {error}") from None
    storable = {name: "max" if value == math.inf else value for name, value in changes.items()}
    with atomic_write(path) as file:
        file.write(json.dumps({"version": VERSION} | stored | storable, indent=2).encode() + b"\n")


def _read(path: Path) -> dict[str, Any]:
    stored = json.loads(path.read_bytes()) if path.exists() else {}
    if not isinstance(stored, dict):
        raise ValueError("it is not a JSON object")
    return stored


def _from_stored(stored: dict[str, Any]) -> Settings:
    known: dict[str, Any] = {}
    for field in fields(Settings):
        if field.name in stored:
            value = stored[field.name]
            known[field.name] = tuple(value) if isinstance(value, list) else value
    if known.get("speed") == "max":
        known["speed"] = math.inf
    return Settings(**known)
