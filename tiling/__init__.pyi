"""The public names."""

from .challenge.generate import Challenge as Challenge
from .challenge.generate import challenges as challenges
from .challenge.hints import Hint as Hint
from .challenge.hints import hint as hint
from .common.errors import Interrupted as Interrupted
from .common.errors import PuzzleError as PuzzleError
from .common.monitor import Progress as Progress
from .design.api import choose_pieces as choose_pieces
from .design.api import cut_board as cut_board
from .design.api import design_board as design_board
from .design.results import Design as Design
from .design.results import Designs as Designs
from .export.booklet import booklet as booklet
from .export.page.document import play_page as play_page
from .export.physical.api import Made as Made
from .export.physical.api import make as make
from .export.pictures import draw as draw
from .export.poster import Poster as Poster
from .export.poster import poster as poster
from .export.recording import record as record
from .files.load import load as load
from .files.save import save as save
from .formats.catalogue import Entry as Entry
from .formats.catalogue import catalogue as catalogue
from .formats.cover_problem import CoverProblem as CoverProblem
from .formats.cover_problem import CoverSolution as CoverSolution
from .geometry.board import Board as Board
from .geometry.piece import Piece as Piece
from .geometry.placement import Placement as Placement
from .model.puzzle import Puzzle as Puzzle
from .model.solution import Solution as Solution
from .model.verifier import verify as verify
from .search.count import Count as Count
from .search.count import count as count
from .search.estimate import Estimate as Estimate
from .search.estimate import estimate as estimate
from .search.listing import solution_arrays as solution_arrays
from .search.listing import solutions as solutions
from .search.pack import Packing as Packing
from .search.pack import pack as pack
from .search.sample import RandomSolutions as RandomSolutions
from .search.sample import random_solutions as random_solutions
from .search.survey import Survey as Survey
from .search.survey import survey as survey

__version__: str
