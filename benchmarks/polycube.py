"""Matthew Busche's polycube, a dedicated solver, behind one call."""

import re
import subprocess
import time
from collections.abc import Iterable
from itertools import product

import tiling
from tiling.cover.problem import encode
from tiling.shapes.grid import Cell


def input_text(puzzle: tiling.Puzzle) -> str:
    """A box, a mobile piece for each copy, and a stationary one for what is not board."""

    def piece_line(name: str, kind: str, cells: Iterable[Cell]) -> str:
        layout = ", ".join(f"{column} {row} {layer}" for row, column, layer in cells)
        return f"C:name={name}:type={kind}:layout={layout}"

    rows, columns, layers = (1 + max(axis) for axis in zip(*puzzle.board.cells, strict=True))
    lines = [f"D:xDim={columns}:yDim={rows}:zDim={layers}"]
    for piece in puzzle.pieces:
        lines += [piece_line(piece.name, "M", piece.cells)] * piece.count.most
    box = product(range(rows), range(columns), range(layers))
    if outside := sorted(set(box).difference(puzzle.board.cells)):
        lines.append(piece_line("outside", "S", outside))
    return "\n".join([*lines, "~D", ""])


def by_classes_of(puzzle: tiling.Puzzle, name: str) -> list[tiling.Puzzle]:
    """What is left once a piece lies in one placement of each symmetry class.

    polycube removes rotations and not mirror images, so this can halve its work.
    """
    problem = encode(puzzle)
    item = problem.quota_items[name]
    weights = problem.group.break_symmetry(problem.weights, item, problem.orders[0])
    others = [piece for piece in puzzle.pieces if piece.name != name]
    return [
        puzzle.replace(board=puzzle.board.without(problem.cells_of(option)), pieces=others)
        for option in problem.cover.options_with[item]
        if weights[option]
    ]


def run(path: str, puzzle: tiling.Puzzle, flags: str) -> tuple[int, float]:
    """Its count, up to rotations in space, and the seconds of its whole process."""
    text, started = input_text(puzzle), time.perf_counter()
    output = subprocess.check_output([path, "-q", "-i", *flags.split()], input=text, text=True)
    seconds = time.perf_counter() - started
    return int(re.findall(r"(?m)^UNIQUE=([0-9]+)", output)[0]), seconds
