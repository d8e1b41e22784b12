"""The keys of a puzzle file that state rules."""

from collections.abc import Callable
from typing import Any

from tiling.geometry.board import Board
from tiling.rules.open_cells import MaxOpen, OneOpen
from tiling.rules.rule import Rule

# From a key's value.
VALUES: dict[str, Callable[[Any], list[Rule]]] = {"max_open": lambda most: [MaxOpen(most)]}
# From each name and value in a key's table.
TABLES: dict[str, Callable[[str, Any, Board], Rule]] = {"groups": OneOpen.read}
