"""List the named rules and your own, or find lively random ones."""

import argparse
import json
import random
from pathlib import Path

from gpulife.cli import options
from gpulife.cli.console import progress_bar, tell, with_progress
from gpulife.core.options import parsing
from gpulife.core.rules import lively
from gpulife.core.rules.gallery import NAMED, RuleEntry
from gpulife.core.rules.rule import Rule, UnknownRule
from gpulife.core.storage import media, own_rules
from gpulife.core.system.errors import GpulifeError, UsageError
from gpulife.core.view.look import Look
from gpulife.core.view.rule_preview import RulePreview
from gpulife.core.view.rule_sheet import contact_sheet

MOST_RANDOM = 1000
# Each picture on the contact sheet shows a soup of this size, after at most this many generations.
_SOUP = (128, 76)
_GENERATIONS = 150


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="list only those that match every word")
    count = options.typed(parsing.number(int, 1, MOST_RANDOM))
    parser.add_argument("--random", type=count, metavar="N", help="find so many lively rules instead")
    options.add(parser, "seed", help="the same seed finds the same rules, and draws the same soups")
    parser.add_argument("--json", action="store_true", help="print a JSON list")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="a contact sheet, as .png")
    options.add(parser, "theme", default=Look().theme)


def main(args: argparse.Namespace) -> None:
    if args.words and args.random:
        raise UsageError("words choose among the named rules, so they cannot go with --random")
    if args.output:
        media.check_output(args.output, (".png",))
    entries = _random(args.random, args.seed) if args.random else _matching(args.words)
    if not entries and args.output:
        raise GpulifeError("no rule matches, so there is no sheet to draw")
    if not entries:
        tell("no rule matches; with no words, all are listed")
    if args.output:
        previews = [_grown(entry, args.seed or 0) for entry in progress_bar(len(entries), "rules", entries)]
        media.save_png(args.output, contact_sheet(previews, Look(args.theme)))
    if args.json:
        records = [{"rule": entry.rule, "name": entry.name, "about": entry.about} for entry in entries]
        print(json.dumps(records))
    else:
        width = max((len(entry.name or "") for entry in entries), default=0)
        for entry in entries:
            print(f"{entry.rule:<20} {entry.name or '':<{width}} {entry.about or ''}".rstrip())


def _matching(words: list[str]) -> list[RuleEntry]:
    """Returns the named rules and the user's own that match every word."""
    own, problems = own_rules.listed()
    for problem in problems:
        tell(f"warning: {problem}")
    wanted = " ".join(words).casefold().replace("’", "'").split()

    def matches(entry: RuleEntry) -> bool:
        text = f"{entry.rule} {entry.name or ''} {entry.about or ''}".casefold()
        return all(word in text or word in text.replace("'", "") for word in wanted)

    entries = [*NAMED, *own]
    if found := list(filter(matches, entries)):
        return found
    try:  # The words may be a rule in another spelling, or one that has no name.
        rule = str(Rule.parse(" ".join(words)))
    except UnknownRule:
        return []
    return [entry for entry in entries if entry.rule == rule] or [RuleEntry(rule)]


def _random(count: int, seed: int | None) -> list[RuleEntry]:
    if seed is None:
        seed = random.randrange(10**6)
        tell(f"--seed {seed} finds these again")
    found: list[RuleEntry] = []
    searching = lively.search(lively.random_rules(seed), count, found.append)
    with_progress(searching, count, lambda: len(found), "rules")
    return found


def _grown(entry: RuleEntry, seed: int) -> RulePreview:
    """Returns a preview of the rule, stepped far enough to show its character."""
    preview = RulePreview(entry, _SOUP, seed % 2**64)
    for _ in range(min(_GENERATIONS, entry.lasts)):
        preview.step()
    return preview
