"""Count, watch and design polyomino tiling puzzles.

>>> import tiling
>>> tiling.count(tiling.load("lonpos")).solutions
21200

The public names are in `__init__.pyi`. Each is imported on first use, so that a command pays only
for what it needs.
"""

from lazy_loader import attach_stub

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
