"""Reads the names under which the user has kept rules. storage/own_rules.py writes them.

Each has a file to itself, with the name on one line and the rule on the next. So no two windows write the
same file, and damage to one costs no other.
"""

from pathlib import Path
from typing import NamedTuple

import platformdirs

from gpulife.core.system.plain_text import plain

_LONGEST_FILE = 1000  # bytes


class OwnName(NamedTuple):
    name: str
    rule: str
    path: Path


def are_same(name: str, other: str) -> bool:
    return "".join(name.casefold().split()) == "".join(other.casefold().split())


def folder() -> Path:
    return platformdirs.user_data_path("gpulife", appauthor=False) / "rules"


def read_all() -> tuple[list[OwnName], list[str]]:
    """Returns the user's names for rules, and a line about each file that had to be left out."""
    names, problems = [], []
    for path in sorted(folder().glob("[!.]*.txt")):
        try:
            # Only a regular file is read, because reading a pipe would never end.
            is_small = path.is_file() and path.stat().st_size <= _LONGEST_FILE
            text = path.read_text("utf-8-sig") if is_small else ""
            name, rule = (line for line in (plain(line).strip() for line in text.splitlines()) if line)
            names.append(OwnName(name, rule, path))
        except OSError as error:
            problems.append(f"cannot read {path}: {error.strerror}")
        except ValueError:
            problems.append(f"{path} is not a name and a rule, on two lines of UTF-8")
    return names, problems


def rules_called(name: str) -> set[str]:
    """Returns the rules to which the user has given this name.

    There can be more than one, if two windows gave the name at the same moment or a file was copied.
    """
    return {own.rule for own in read_all()[0] if are_same(own.name, name)}
