"""Finds patterns by name among the bundled ones, the generated families, and the user's own folder."""

from __future__ import annotations

import difflib
import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path
from typing import cast

import platformdirs

from gpulife.core import formats
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.figures import box, ring
from gpulife.core.cells.lettering import Lettering
from gpulife.core.cells.shapes import MAX_RUN_LENGTH, Shape, line, run_shape
from gpulife.core.formats import Document
from gpulife.core.formats.life import rle
from gpulife.core.rules.gallery import entry_for
from gpulife.core.rules.rule import LIFE
from gpulife.core.storage.atomic import atomic_write
from gpulife.core.system import places
from gpulife.core.system.errors import GpulifeError, naming
from gpulife.core.system.plain_text import plain

KINDS = (
    "still life",
    "oscillator",
    "spaceship",
    "reflector",
    "gun",
    "puffer",
    "breeder",
    "spacefiller",
    "methuselah",
    "seed",
    "other rule",  # All the kinds above are of patterns for Life itself.
)
USER_KIND = "yours"

FAMILIES: dict[str, str] = {
    "run:N": "N cells in a row.",
    "spiral:N,A": "A run of N with a diagonal arm of A cells at each end; it keeps half-turn symmetry. "
    "The cells are our reconstruction from a picture.",
    "broken:N": "A run of N with a crossbar just past its right end, which leaves it one mirror symmetry. "
    "The cells are our reconstruction from a picture.",
    "line:DX,DY": "A line from (0, 0) to (DX, DY), with a cell for each step along the longer axis.",
    "box:WxH": "The outline of a rectangle, one cell thick.",
    "ring:D": "The outline of a circle, one cell thick; ring:WxH is an ellipse.",
    "text:HEIGHT:WORDS": "Any words, with the font's size in cells.",
}

# The browser reads every file in the user's folder and draws a thumbnail of each.
MAX_BROWSED_BYTES = 1 << 20

_PACKAGE = "gpulife.patterns"
_KIND_PREFIX = "Kind: "
_MAX_SUGGESTIONS = 5
_MAX_STEM_LENGTH = 48  # Even at four bytes a character, a name stays within every file system's 255 bytes.
_OTHER_SCRIPTS = re.compile("[\\u0530-\\u1cff\\u2e80-\\U0010ffff]+")  # The window's font lacks these.
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]")


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    kind: str
    description: str
    discoverer: str
    document: Document


@functools.cache
def bundled() -> tuple[Entry, ...]:
    """Returns every bundled pattern, sorted by kind and then from the fewest cells to the most."""
    entries = [_entry(name, _read_bundled(name)) for name in _bundled_names()]
    return tuple(sorted(entries, key=lambda e: (KINDS.index(e.kind), e.document.cells.population, e.name)))


def find(name: str) -> Document | None:
    """Returns the bundled pattern or family member of this name, or None if the name is neither."""
    family, colon, rest = name.partition(":")
    is_path = "/" in name or "\\" in name
    usage = next((usage for usage in FAMILIES if colon and usage.startswith(f"{_normalised(family)}:")), None)
    if usage and (usage.startswith("text:") or not is_path):
        with naming(usage):
            cells = _family_member(usage, rest)
        tidied = rest if usage.startswith("text:") else re.sub(r"\s|(?<!\d)0+(?=\d)", "", rest)
        return Document(cells, name=f"{_normalised(family)}:{tidied}", comments=(FAMILIES[usage],))
    if is_path:
        return None
    wanted = _normalised(name)
    return _read_bundled(wanted) if wanted in _bundled_names() else None


def suggestions(name: str) -> list[str]:
    """Returns a few names and family usages that the user may have meant, the likeliest first."""
    wanted = _normalised(name.partition(":")[0]).removesuffix(".rle")
    if not wanted:
        return []
    known = {stem: stem for stem in _bundled_names()} | {usage.partition(":")[0]: usage for usage in FAMILIES}
    containing = sorted((stem for stem in known if wanted in stem), key=len)
    similar = difflib.get_close_matches(wanted, known, _MAX_SUGGESTIONS, cutoff=0.7)
    return [known[stem] for stem in dict.fromkeys(containing + similar)][:_MAX_SUGGESTIONS]


def search(entries: Iterable[Entry], query: str) -> list[Entry]:
    """Returns the entries that mention every word of the query.

    One whose title is just the query comes first, then those with the words in their name, then the rest.
    Within each group they keep their order.
    """
    words = query.casefold().split()

    def names(entry: Entry) -> str:
        # The folder is left out, or "pattern" and the user's login name would match all of their files.
        return f"{entry.title} {Path(entry.name).name}"

    def mentions(text: str) -> bool:
        return all(word in text.casefold() for word in words)

    def rule_of(entry: Entry) -> str:
        rule = entry.document.rule
        return f"{rule} {entry_for(rule).title}" if rule and rule != LIFE else ""

    def all_about(entry: Entry) -> str:
        return f"{names(entry)} {entry.kind}s {entry.description} {entry.discoverer} {rule_of(entry)}"

    def rank(entry: Entry) -> tuple[bool, bool]:
        is_exact = entry.title.casefold().split() == words
        return not is_exact, not mentions(names(entry))

    return sorted((entry for entry in entries if mentions(all_about(entry))), key=rank)


def user_folder() -> Path:
    return platformdirs.user_data_path("gpulife", appauthor=False) / "patterns"


def user_entries(folder: Path) -> tuple[list[Entry], list[str]]:
    """Returns the folder's patterns, sorted by title, and a line about each file that had to be left out."""
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except FileNotFoundError:
        return [], []
    except OSError as error:
        return [], [f"cannot list {folder}: {error.strerror}"]

    entries, problems = [], []
    for path in paths:
        try:
            if not path.is_dir():
                entries.append(_entry(str(path), _read_for_browsing(path), USER_KIND))
        except OSError as error:
            problems.append(one_line(f"cannot read {path.name}: {error.strerror}"))
        except GpulifeError as error:
            problems.append(one_line(str(error)))
    return sorted(entries, key=lambda entry: entry.title.casefold()), problems


def save_user_pattern(folder: Path, document: Document) -> Path:
    """Writes the pattern to a new file that is named after it, and returns its path."""
    if not document.cells:
        raise GpulifeError("there are no live cells to save")
    title = one_line(document.name)
    return write_new_file(folder, title, ".rle", rle.dumps(replace(document, name=title)))


def write_new_file(folder: Path, title: str, suffix: str, text: str) -> Path:
    """Writes the text to a new file that is named after the title, and returns its path.

    Two programs that save at once cannot pick the same name.
    """
    try:
        path = places.unused_path(folder, _safe_stem(title), suffix)
        try:
            with atomic_write(path) as file:
                file.write(text.encode())
        except BaseException:
            path.unlink(missing_ok=True)
            raise
    except OSError as error:
        raise GpulifeError(f"cannot save in {folder}: {error.strerror}") from error
    return path


@functools.cache
def _bundled_names() -> tuple[str, ...]:
    names = (file.name for file in resources.files(_PACKAGE).iterdir())
    return tuple(sorted(name.removesuffix(".rle") for name in names if name.endswith(".rle")))


def _read_bundled(name: str) -> Document:
    return formats.parse((resources.files(_PACKAGE) / f"{name}.rle").read_bytes(), name)


def _read_for_browsing(path: Path) -> Document:
    size = path.stat().st_size
    if not path.is_file():  # Reading a pipe would hang the browser.
        raise GpulifeError(f"{path.name} is not a regular file")
    if size <= MAX_BROWSED_BYTES:
        document = formats.parse(path.read_bytes(), path.name)
        # The runs are limited too, because a small file can unpack to a great many.
        if len(document.cells.local_runs().xs) <= MAX_BROWSED_BYTES:
            return document
    raise GpulifeError(f"{path.name} is too big to browse; open it as a file instead")


def _entry(name: str, document: Document, kind: str | None = None) -> Entry:
    prose = [comment for comment in document.comments if not comment.startswith(_KIND_PREFIX)]
    if kind is None:
        kind = document.comments[0].removeprefix(_KIND_PREFIX)
    title = one_line(document.name or Path(name).stem) or "Untitled"
    # If the window cannot draw the title, the file's name is put before it.
    if document.name and _OTHER_SCRIPTS.search(title) and not _OTHER_SCRIPTS.fullmatch(Path(name).stem):
        title = f"{one_line(Path(name).stem)} ({title})"
    return Entry(name, title, kind, one_line(" ".join(prose)), plain(document.author or ""), document)


def _family_member(usage: str, given: str) -> Cells:
    """`given` is what follows the first colon of the name."""
    family = usage.partition(":")[0]
    numbers, _, words = given.partition(":") if family == "text" else (given, "", "")
    fields = [field.strip() for field in re.split("[xX×]" if family in ("box", "ring") else ",", numbers)]
    counts = (1, 2) if family in ("box", "ring") else (usage.count(",") + 1,)
    # The digits are counted because int() itself refuses thousands of them.
    form = "[-+]?[0-9]{1,18}" if family == "line" else "[0-9]{1,18}"
    if len(fields) not in counts or not all(re.fullmatch(form, field) for field in fields):
        raise GpulifeError(f"write {usage} with whole numbers up to {MAX_RUN_LENGTH:,}, not {given[:40]!r}")
    first, last = int(fields[0]), int(fields[-1])
    match family:
        case "text":
            return Lettering(words, first).cells()
        case "box" | "ring":
            return (box if family == "box" else ring)(first, last)
        case "line" if max(abs(first), abs(last)) >= MAX_RUN_LENGTH:
            raise GpulifeError(f"a line is up to {MAX_RUN_LENGTH:,} cells long")
        case "line":
            return line((0, 0), (first, last))
    return run_shape(cast(Shape, family), first, arms=last)


def _normalised(name: str) -> str:
    return "-".join(re.sub("['’]", "", name).casefold().replace("_", " ").split())


def one_line(text: str) -> str:
    return " ".join("".join(char if char.isprintable() else " " for char in plain(text)).split())


def _safe_stem(title: str) -> str:
    stem = "-".join(re.findall(r"\w+", _normalised(title)))[:_MAX_STEM_LENGTH].rstrip("-") or "pattern"
    return f"{stem}-pattern" if _WINDOWS_DEVICE.fullmatch(stem) else stem
