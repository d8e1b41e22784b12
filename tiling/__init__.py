"""Count, watch and design polyomino tiling puzzles.

>>> import tiling
>>> tiling.count(tiling.load("lonpos")).solutions
21200

The names below are the public interface. Each is imported on first use, so that a command pays
only for what it needs.
"""

from typing import TYPE_CHECKING

from tiling.lazy import exports

__version__ = "0.1.0"

if TYPE_CHECKING:
    from tiling.design.boards import choose_pieces as choose_pieces
    from tiling.design.boards import design_board as design_board
    from tiling.design.challenges import Challenge as Challenge
    from tiling.design.challenges import challenges as challenges
    from tiling.design.hints import Hint as Hint
    from tiling.design.hints import hint as hint
    from tiling.design.surveys import Survey as Survey
    from tiling.design.surveys import survey as survey
    from tiling.formats.catalogue import catalogue as catalogue
    from tiling.formats.loading import load as load
    from tiling.formats.saving import save as save
    from tiling.jobs.counting import Count as Count
    from tiling.jobs.counting import count as count
    from tiling.jobs.estimating import Estimate as Estimate
    from tiling.jobs.estimating import estimate as estimate
    from tiling.jobs.sampling import random_solutions as random_solutions
    from tiling.model.board import Board as Board
    from tiling.model.errors import Interrupted as Interrupted
    from tiling.model.errors import PuzzleError as PuzzleError
    from tiling.model.piece import Piece as Piece
    from tiling.model.progress import Progress as Progress
    from tiling.model.puzzle import Placement as Placement
    from tiling.model.puzzle import Puzzle as Puzzle
    from tiling.model.solution import Solution as Solution
    from tiling.render.booklet import booklet as booklet
    from tiling.render.pictures import draw as draw
    from tiling.render.poster import poster as poster
    from tiling.render.recording import record as record
    from tiling.solve.listing import solution_arrays as solution_arrays
    from tiling.solve.listing import solutions as solutions
    from tiling.solve.verifier import verify as verify

_HOMES = {
    "choose_pieces": "design.boards",
    "design_board": "design.boards",
    "Challenge": "design.challenges",
    "challenges": "design.challenges",
    "Hint": "design.hints",
    "hint": "design.hints",
    "Survey": "design.surveys",
    "survey": "design.surveys",
    "catalogue": "formats.catalogue",
    "load": "formats.loading",
    "save": "formats.saving",
    "Count": "jobs.counting",
    "count": "jobs.counting",
    "Estimate": "jobs.estimating",
    "estimate": "jobs.estimating",
    "random_solutions": "jobs.sampling",
    "Board": "model.board",
    "Interrupted": "model.errors",
    "PuzzleError": "model.errors",
    "Piece": "model.piece",
    "Progress": "model.progress",
    "Placement": "model.puzzle",
    "Puzzle": "model.puzzle",
    "Solution": "model.solution",
    "booklet": "render.booklet",
    "draw": "render.pictures",
    "poster": "render.poster",
    "record": "render.recording",
    "solution_arrays": "solve.listing",
    "solutions": "solve.listing",
    "verify": "solve.verifier",
}

if not TYPE_CHECKING:
    __all__, __getattr__, __dir__ = exports(__name__, _HOMES)
