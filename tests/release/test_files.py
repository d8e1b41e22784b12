"""Files that a release wrote open whole, and give the values that they gave then."""

import pytest

import tiling
from tests.release.stored import FOLDER, records
from tiling.motion import sokoban


def listed(cells):
    return " ".join(",".join(map(str, cell)) for cell in cells)


def by_cell(values):
    return {listed([cell]): value for cell, value in values.items()}


def piece_facts(piece):
    return {
        "name": piece.name,
        "cells": listed(piece.cells),
        "count": list(piece.count),
        "flip": piece.flip,
        "rotate": piece.rotate,
        "color": piece.color,
        "cell_colors": by_cell(piece.cell_colors),
    }


def puzzle_facts(puzzle):
    board, count = puzzle.board, tiling.count(puzzle, distinct=True, threads=1)
    return {
        "solutions": count.solutions,
        "distinct": count.distinct,
        "title": puzzle.title,
        "grid": board.grid.name,
        "cells": listed(board.cells),
        "optional": listed(sorted(board.optional)),
        "max_open": puzzle.max_open,
        "labels": by_cell(board.labels),
        "cell_colors": by_cell({cell: sorted(each) for cell, each in board.cell_colors.items()}),
        "givens": sorted(f"{name} {listed(cells)}" for name, cells in puzzle.givens),
        "pieces": [piece_facts(piece) for piece in puzzle.pieces],
    }


def cover_facts(cover):
    return {
        "solutions": tiling.count(cover, threads=1).solutions,
        "items": [f"{i.least}:{i.most}|{i.name}" if i.primary else i.name for i in cover.items],
        "options": [
            " ".join(f"{cover.items[item].name}:{color}".rstrip(":") for item, color in option)
            for option in cover.options
        ],
    }


def level_facts(level):
    start = level.start
    return {
        "title": level.title,
        "notes": list(level.notes),
        "grid": start.board.grid,
        "walls": listed(sorted(start.board.walls)),
        **{key: listed(getattr(start, key)) for key in ("boxes", "goals", "pushers")},
        "tags": [list(start.box_tags), list(start.goal_tags)],
        "solutions": {moves: sokoban.check(level, moves).solved for moves in level.solutions},
    }


def facts(path):
    """All that the file holds, and its counts."""
    if path.suffix == ".sok":
        levels = sokoban.load(path)
        described = [level_facts(level) for level in levels]
        return {"title": levels.title, "notes": list(levels.notes), "levels": described}
    if path.parent.name == "pieces":
        return puzzle_facts(tiling.load("3x5", pieces=path))
    if path.parent.name == "boards":
        return puzzle_facts(tiling.load(path, pieces="monomino=any"))
    return (cover_facts if path.suffix == ".dlx" else puzzle_facts)(tiling.load(path))


@pytest.mark.parametrize(("name", "released"), records("files"))
def test_a_file_opens_whole(name, released):
    assert facts(FOLDER / name) == released
