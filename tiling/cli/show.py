"""Draw a puzzle and its pieces."""

import argparse
import sys
from typing import Any

from tiling.cli.options import add_puzzle, read_puzzle
from tiling.cli.output import DONE, add_json, note, print_json
from tiling.cli.view import add_view, check_view
from tiling.common.text import plural, printable
from tiling.export.pictures import draw
from tiling.model.puzzle import Puzzle
from tiling.model.solution import Solution
from tiling.render.text import puzzle_text


def configure(parser: argparse.ArgumentParser) -> None:
    add_puzzle(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="save a picture: .svg or .png")
    add_view(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    puzzle = read_puzzle(args)
    check_view(args, puzzle.board.grid, args.output is not None)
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
