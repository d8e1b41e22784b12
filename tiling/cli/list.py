"""List the puzzles and the sets of pieces that come with the program."""

from itertools import groupby

from tiling.cli.output import DONE, print_json
from tiling.cli.parser import Arguments, Parser
from tiling.formats.catalogue import catalogue
from tiling.formats.generated import FAMILIES

HEADINGS = {
    "puzzle": "Puzzles (tiling count NAME)",
    "pieces": "Sets of pieces (--pieces NAME)",
    "sliding": "Sliding puzzles (tiling slide NAME)",
    "sokoban": "Sokoban levels (tiling sokoban show NAME)",
}


def configure(parser: Parser) -> None:
    parser.example("list")
    parser.json()


def run(args: Arguments) -> int:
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
