"""List the puzzles and the sets of pieces that come with the program."""

import argparse
from itertools import groupby

from tiling.cli.output import DONE, add_json, print_json
from tiling.formats.catalogue import catalogue
from tiling.formats.generated import FAMILIES

HEADINGS = {
    "puzzle": "Puzzles (tiling count NAME)",
    "pieces": "Sets of pieces (--pieces NAME)",
    "sliding": "Sliding puzzles (tiling slide NAME)",
    "sokoban": "Sokoban levels (tiling sokoban show NAME)",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    entries = catalogue()
    if args.json:
        print_json({"entries": [entry._asdict() for entry in entries]})
        return DONE
    width = max((len(entry.name) for entry in entries), default=0)
    sections = [
        [HEADINGS[kind], *(f"  {entry.name:<{width}}  {entry.title}".rstrip() for entry in group)]
        for kind, group in groupby(entries, lambda entry: entry.kind)
    ]
    largest = (f"poly{ending}-{size}" for ending, (_, size) in FAMILIES.items())
    sections.append(
        [
            "Generated sets, every shape of a size (--pieces polyominoes-7 or heptominoes)",
            f"  up to {', '.join(largest)}",
        ]
    )
    print("\n\n".join(map("\n".join, sections)))
    return DONE
