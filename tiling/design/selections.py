"""The choices of pieces from a pool that might fill one board."""

from collections import Counter
from collections.abc import Hashable, Sequence

from tiling.common.errors import PuzzleError
from tiling.common.text import plural
from tiling.design.bitboard import arena_of
from tiling.design.dice import Dice
from tiling.design.quick_count import Candidate
from tiling.design.request import Brief, totals
from tiling.design.space import Motion, Rank
from tiling.model.puzzle import Puzzle
from tiling.model.symmetry import symmetries


class Selections:
    """A `Space` in which every choice costs the same. A piece's count is the most to take."""

    def __init__(self, brief: Brief) -> None:
        self._pool = pool = brief.frame
        self.arena = arena = arena_of(pool)
        self.motions: Sequence[Motion] = [
            {arena.index[cell]: arena.index[image] for cell, image in symmetry.cells.items()}
            for symmetry in symmetries(pool)[1:]
        ]
        self._free = arena.inside & ~arena.given
        optional = len(pool.board.optional.intersection(pool.free_cells()))
        self._sizes = [*(len(piece.cells) for piece in pool.pieces), 1]
        self._stock = [most for _, most in pool.copies_left().values()]
        self._stock.append(optional if pool.max_open is None else min(optional, pool.max_open))
        self.move_steps = 100 + 20 * len(pool.pieces)
        area = self._free.bit_count()
        if not totals(zip(self._sizes, self._stock, strict=True), area)[-1] >> area:
            raise PuzzleError(f"no choice of these pieces adds up to {plural(area, 'cell')}")

    def start(self, dice: Dice, attempt: int) -> Candidate | None:
        return self._filled([0] * len(self._sizes), self._free.bit_count(), dice)

    def nearest(self) -> list[Candidate]:
        return []

    def neighbour(self, here: Candidate, tiling: Sequence[int], dice: Dice) -> Candidate | None:
        copies = list(here.most)
        chosen = dice.shuffled(piece for piece, n in enumerate(copies) for _ in range(n))
        dropped = chosen[: 1 + int(dice.exponential())]
        for piece in dropped:
            copies[piece] -= 1
        return self._filled(copies, sum(self._sizes[piece] for piece in dropped), dice)

    def allowed(self, candidate: Candidate) -> bool:
        return True

    def rank(self, candidate: Candidate) -> Rank:
        return 0, 0

    def identity(self, candidate: Candidate) -> Hashable:
        return candidate.most

    def puzzle(self, candidate: Candidate) -> Puzzle:
        given = Counter(name for name, _ in self._pool.givens)
        copies = zip(self._pool.pieces, candidate.most, strict=False)
        counts = [(piece, chosen + given[piece.name]) for piece, chosen in copies]
        pieces = [piece.replace(count=count) for piece, count in counts if count]
        return self._pool.replace(pieces=pieces, title="")

    def _filled(self, copies: list[int], area: int, dice: Dice) -> Candidate | None:
        """With random pieces added that cover exactly `area`."""
        order = dice.shuffled(range(len(copies)))
        left = [(self._sizes[piece], self._stock[piece] - copies[piece]) for piece in order]
        reachable = totals(left, area)
        for piece, (size, spare), rest in reversed(list(zip(order, left, reachable, strict=False))):
            amounts = [
                n for n in range(min(spare, area // size) + 1) if rest >> area - n * size & 1
            ]
            copies[piece] += (amount := dice.pick(amounts))
            area -= amount * size
        if not any(copies[:-1]) and not self._pool.givens:
            return None
        return Candidate(self._free, tuple(copies), tuple(copies))
