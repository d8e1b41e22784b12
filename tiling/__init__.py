"""Count, watch and design polyomino tiling puzzles.

>>> import tiling
>>> tiling.count(tiling.load("lonpos")).solutions
21200

The names below are the public interface. Each is imported on first use, so that a command pays
only for what it needs.
"""

from typing import TYPE_CHECKING

from tiling.common.lazy import exports

__version__ = "0.2.0"

if TYPE_CHECKING:
    from tiling.challenge.generate import Challenge as Challenge
    from tiling.challenge.generate import challenges as challenges
    from tiling.challenge.hints import Hint as Hint
    from tiling.challenge.hints import hint as hint
    from tiling.common.errors import Interrupted as Interrupted
    from tiling.common.errors import PuzzleError as PuzzleError
    from tiling.common.monitor import Progress as Progress
    from tiling.design.api import choose_pieces as choose_pieces
    from tiling.design.api import cut_board as cut_board
    from tiling.design.api import design_board as design_board
    from tiling.export.booklet import booklet as booklet
    from tiling.export.page.document import play_page as play_page
    from tiling.export.physical.api import make as make
    from tiling.export.pictures import draw as draw
    from tiling.export.poster import poster as poster
    from tiling.export.recording import record as record
    from tiling.files.load import load as load
    from tiling.files.save import save as save
    from tiling.formats.catalogue import catalogue as catalogue
    from tiling.geometry.board import Board as Board
    from tiling.geometry.piece import Piece as Piece
    from tiling.geometry.placement import Placement as Placement
    from tiling.model.puzzle import Puzzle as Puzzle
    from tiling.model.solution import Solution as Solution
    from tiling.model.verifier import verify as verify
    from tiling.search.count import Count as Count
    from tiling.search.count import count as count
    from tiling.search.estimate import Estimate as Estimate
    from tiling.search.estimate import estimate as estimate
    from tiling.search.listing import solution_arrays as solution_arrays
    from tiling.search.listing import solutions as solutions
    from tiling.search.pack import Packing as Packing
    from tiling.search.pack import pack as pack
    from tiling.search.sample import random_solutions as random_solutions
    from tiling.search.survey import Survey as Survey
    from tiling.search.survey import survey as survey

_HOMES = {
    "choose_pieces": "design.api",
    "cut_board": "design.api",
    "design_board": "design.api",
    "Challenge": "challenge.generate",
    "challenges": "challenge.generate",
    "Hint": "challenge.hints",
    "hint": "challenge.hints",
    "Packing": "search.pack",
    "pack": "search.pack",
    "Survey": "search.survey",
    "survey": "search.survey",
    "catalogue": "formats.catalogue",
    "load": "files.load",
    "save": "files.save",
    "Count": "search.count",
    "count": "search.count",
    "Estimate": "search.estimate",
    "estimate": "search.estimate",
    "random_solutions": "search.sample",
    "Board": "geometry.board",
    "Interrupted": "common.errors",
    "PuzzleError": "common.errors",
    "Piece": "geometry.piece",
    "Progress": "common.monitor",
    "Placement": "geometry.placement",
    "Puzzle": "model.puzzle",
    "Solution": "model.solution",
    "booklet": "export.booklet",
    "draw": "export.pictures",
    "make": "export.physical.api",
    "play_page": "export.page.document",
    "poster": "export.poster",
    "record": "export.recording",
    "solution_arrays": "search.listing",
    "solutions": "search.listing",
    "verify": "model.verifier",
}


if not TYPE_CHECKING:
    __all__, __getattr__, __dir__ = exports(__name__, _HOMES)
