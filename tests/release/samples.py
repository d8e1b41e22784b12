"""A value of each public class, and of each class that only a public call hands out."""

from functools import cache

import tiling
from tiling import motion
from tiling.motion import sokoban


def puzzle():
    return tiling.load("###/##?", pieces="trominoes:L,domino")


def cover():
    return tiling.load("| two items\na b | s\na s:red\nb s:red\n")


@cache
def designing():
    """What a search for designs returns, and its last report of progress."""
    pieces, reports = tiling.load("2x3", pieces="trominoes:L,pentominoes:P").pieces, []
    designs = tiling.design_board(pieces, seed=1, work=1, threads=1, progress=reports.append)
    return designs, reports[-1]


def sliding():
    return motion.load_sliding("A./..", goal="../.A")


def level():
    return sokoban.load("starter").level(1)


def challenge():
    return tiling.challenges(tiling.load("3x5", pieces="pentominoes:PUV"), 1, seed=1)[0]


PUBLIC = {
    "tiling.Board": lambda: puzzle().board,
    "tiling.Challenge": challenge,
    "tiling.Count": lambda: tiling.count(puzzle()),
    "tiling.Estimate": lambda: tiling.estimate(puzzle(), seed=1),
    "tiling.Hint": lambda: tiling.hint(puzzle()),
    "tiling.Interrupted": lambda: tiling.Interrupted(None),
    "tiling.Packing": lambda: tiling.pack("trominoes"),
    "tiling.Piece": lambda: puzzle().pieces[0],
    "tiling.Placement": lambda: next(tiling.solutions(puzzle())).placements[0],
    "tiling.Progress": lambda: tiling.Progress(0.5),
    "tiling.Puzzle": puzzle,
    "tiling.PuzzleError": lambda: tiling.PuzzleError("a message"),
    "tiling.Solution": lambda: next(tiling.solutions(puzzle())),
    "tiling.Survey": lambda: tiling.survey(puzzle()),
    "tiling.motion.Answer": lambda: motion.slide(sliding()),
    "tiling.motion.Census": lambda: motion.census(sliding()),
    "tiling.motion.NPuzzle": lambda: motion.load_npuzzle("1 2/0 3"),
    "tiling.motion.Slide": lambda: motion.slide(sliding()).path[0],
    "tiling.motion.SlidingPuzzle": sliding,
    "tiling.motion.sokoban.Board": lambda: level().start.board,
    "tiling.motion.sokoban.Collection": lambda: sokoban.load("starter"),
    "tiling.motion.sokoban.Level": level,
    "tiling.motion.sokoban.Position": lambda: level().start,
    "tiling.motion.sokoban.SokobanAnswer": lambda: sokoban.solve(level()),
    "tiling.motion.sokoban.Verdict": lambda: sokoban.check(level(), "RR"),
}
RETURNED = {
    "a board's grid": lambda: puzzle().board.grid,
    "a piece's count": lambda: puzzle().pieces[0].count,
    "an entry of the catalogue": lambda: tiling.catalogue()[0],
    "a case of a survey": lambda: tiling.survey(puzzle()).cases[0],
    "a poster": lambda: tiling.poster(puzzle(), "poster.svg"),
    "what was made": lambda: tiling.make(puzzle(), "parts.svg"),
    "solutions": lambda: tiling.solutions(puzzle()),
    "solution arrays": lambda: tiling.solution_arrays(puzzle()),
    "random solutions": lambda: tiling.random_solutions(puzzle(), seed=1),
    "a DLX problem": cover,
    "an item of a DLX problem": lambda: cover().items[0],
    "a solution of a DLX problem": lambda: next(tiling.solutions(cover())),
    "designs": lambda: designing()[0],
    "a design": lambda: designing()[0].best,
    "a design's progress": lambda: designing()[1],
    "an n-puzzle's answer": lambda: motion.solve_npuzzle(motion.load_npuzzle("1 2/0 3")),
    "a Sokoban cell": lambda: level().start[1, 1],
}
SAMPLES = PUBLIC | RETURNED
