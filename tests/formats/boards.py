import tiling


def board_in(source, **changes):
    """The board that `tiling.load` finds. One cell is a piece that fits every grid."""
    return tiling.load(source, pieces=[tiling.Piece("m", "#")], **changes).board
