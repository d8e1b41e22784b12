"""Draw a puzzle and its pieces."""

import sys
from typing import Any

from tiling.cli import options
from tiling.cli.output import DONE, note, print_json
from tiling.cli.parser import Arguments, Parser
from tiling.common.text import plural, printable
from tiling.export.pictures import draw
from tiling.model.puzzle import Puzzle
from tiling.model.solution import Solution
from tiling.render.text import puzzle_text


def configure(parser: Parser) -> None:
    parser.output("save a picture: .svg or .png")
    options.add_view(parser)
    parser.json()
    options.add_puzzle(parser)


def run(args: Arguments) -> int:
    puzzle = options.read_puzzle(args)
    options.check_view(args, puzzle.board.grid, args.output is not None)
    if args.output is not None:
        draw(puzzle, args.output, view=args.view)
        note(f"saved {args.output}")
    if args.json:
        print_json(_described(puzzle))
    elif args.output is None:
        print(printable(_summary(puzzle)), puzzle_text(puzzle, sys.stdout), sep="\n\n")
    return DONE


def _summary(puzzle: Puzzle) -> str:
    board = puzzle.board
    facts = [f"{plural(len(board.cells), 'cell')} on the {board.grid.name} grid"]
    if board.optional:
        facts.append(f"{len(board.optional):,} optional")
    facts.append(plural(len(puzzle.pieces), "piece"))
    if puzzle.givens:
        facts.append(f"{len(puzzle.givens):,} given")
    return "\n".join(filter(None, [puzzle.title, ", ".join(facts), *map(str, puzzle.live_rules)]))


def _described(puzzle: Puzzle) -> dict[str, Any]:
    return {
        "title": puzzle.title,
        "grid": puzzle.board.grid.name,
        "cells": len(puzzle.board.cells),
        "board": str(puzzle.board).splitlines(),
        "pieces": [
            {"name": piece.name, "shape": str(piece).splitlines(), "count": str(piece.count)}
            | (
                {"shapes": [str(s).splitlines() for s in piece.shapes]}
                if piece.alternatives
                else {}
            )
            for piece in puzzle.pieces
        ],
        "givens": Solution(puzzle, puzzle.givens).to_json()["pieces"],
    }
