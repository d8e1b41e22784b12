"""One round of IDA* in Python; native/tiles.c has the idea."""

from collections.abc import Callable

from tiling.motion.npuzzle.puzzle import neighbours


def search_tiles(
    tiles: bytes,
    columns: int,
    tables: tuple[bytes, ...],
    views: bytes,
    budget: int,
    on_nodes: Callable[[int], None],
) -> tuple[bytes | None, int]:
    """The tiles to slide, if `budget` moves are enough, and the positions generated."""
    cells = len(tiles)
    around = neighbours(cells // columns, columns)
    board, path, nodes = bytearray(tiles), bytearray(), 0
    plain, mirrored = (_View(tiles, tables, views[at : at + 3 * cells]) for at in (0, 3 * cells))

    def descend(blank: int, previous: int, left: int) -> bool:
        nonlocal nodes
        if plain.total == 0:
            return True
        for cell in around[blank]:
            if cell != previous:
                nodes += 1
                if nodes % 16384 == 0:
                    on_nodes(nodes)
                tile = board[cell]
                if max(plain.slide(tile, cell, blank), mirrored.slide(tile, cell, blank)) < left:
                    board[blank] = tile
                    path.append(tile)
                    if descend(cell, blank, left - 1):
                        return True
                    board[cell] = path.pop()
                plain.slide(tile, blank, cell)
                mirrored.slide(tile, blank, cell)
        return False

    solved = descend(tiles.index(0), -1, budget)
    return bytes(path) if solved else None, nodes


class _View:
    def __init__(self, tiles: bytes, tables: tuple[bytes, ...], maps: bytes) -> None:
        cells = len(tiles)
        self.cell, self.pattern, self.shift = (maps[i * cells :][:cells] for i in range(3))
        self.tables, self.indices = tables, [0] * len(tables)
        for cell, tile in enumerate(tiles):
            if tile:
                self.indices[self.pattern[tile]] |= self.cell[cell] << self.shift[tile]
        self.total = sum(table[index] for table, index in zip(tables, self.indices, strict=True))

    def slide(self, tile: int, one: int, other: int) -> int:
        """Slide a tile between two cells, and return the new total."""
        pattern = self.pattern[tile]
        table, before = self.tables[pattern], self.indices[pattern]
        self.indices[pattern] = before ^ (self.cell[one] ^ self.cell[other]) << self.shift[tile]
        self.total += table[self.indices[pattern]] - table[before]
        return self.total
