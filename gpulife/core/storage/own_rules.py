"""Keeps, lists and forgets the user's own rules. See rules/own_names.py for their files."""

from contextlib import suppress

from gpulife.core.rules import own_names
from gpulife.core.rules.gallery import RuleEntry, entry_for
from gpulife.core.rules.rule import Rule, UnknownRule
from gpulife.core.storage.atomic import explained
from gpulife.core.storage.library import one_line, write_new_file
from gpulife.core.system.errors import GpulifeError

LONGEST_NAME = 40  # characters


def listed() -> tuple[list[RuleEntry], list[str]]:
    """Returns the user's rules, sorted by name, and a line about each file that had to be left out."""
    names, problems = own_names.read_all()
    entries = []
    for own in sorted(names, key=lambda own: own.name.casefold()):
        try:
            entries.append(entry_for(Rule(own.rule))._replace(name=own.name))
        except GpulifeError as error:
            problems.append(f"{own.path}: {error}")
    return list(dict.fromkeys(entries)), problems


def keep(name: str, rule: Rule) -> str:
    """Keeps a rule under a name, and returns the name as it was stored. It never replaces another rule."""
    name = one_line(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise GpulifeError(f"give the rule a name of 1 to {LONGEST_NAME} characters")
    try:
        Rule(name)
    except UnknownRule:
        pass
    except GpulifeError:
        raise GpulifeError(f"{name!r} would be read as a rule's notation: choose another name") from None
    else:
        raise GpulifeError(f"{name!r} already means a rule: choose another name")
    taken = {entry.rule for entry in listed()[0] if own_names.are_same(entry.title, name)}
    if others := taken - {str(rule)}:
        raise GpulifeError(f"{name!r} is already your name for {min(others)}: choose another, or forget that")
    if not taken:
        write_new_file(own_names.folder(), name, ".txt", f"{name}\n{rule}\n")
    return name


def forget(entry: RuleEntry) -> None:
    for own in own_names.read_all()[0]:
        is_it = False
        with suppress(GpulifeError):  # A damaged file is left for the user to mend.
            is_it = own.name == entry.name and str(Rule(own.rule)) == entry.rule
        if is_it:
            with explained(own.path):
                own.path.unlink(missing_ok=True)
