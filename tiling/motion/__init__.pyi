"""The public names."""

from .answer import Answer as Answer
from .answer import animate as animate
from .npuzzle.puzzle import NPuzzle as NPuzzle
from .npuzzle.puzzle import load_npuzzle as load_npuzzle
from .npuzzle.solver import NPuzzleAnswer as NPuzzleAnswer
from .npuzzle.solver import solve_npuzzle as solve_npuzzle
from .sliding.census import Census as Census
from .sliding.census import census as census
from .sliding.loading import load_sliding as load_sliding
from .sliding.puzzle import Slide as Slide
from .sliding.puzzle import SlidingPuzzle as SlidingPuzzle
from .sliding.solver import SlidingAnswer as SlidingAnswer
from .sliding.solver import slide as slide
