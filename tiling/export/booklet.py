"""Challenges as printable pages, in one HTML file with no scripts and no links outside it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from math import ceil
from typing import NamedTuple, Protocol

from tiling.common.errors import PuzzleError
from tiling.common.text import plural, printable
from tiling.common.writing import atomic_write
from tiling.export.pictures import format_of
from tiling.model.puzzle import Puzzle
from tiling.model.solution import Solution
from tiling.render.figure import Figure, column_of, framed, row_of
from tiling.render.painting import scene_figure
from tiling.render.scene import SceneBuilder, named
from tiling.render.svg import figure_svg

FORMATS = ("html", "htm")
CELL = 30  # pixels; the page then scales each drawing to its card
# The sheet, in millimetres, fits inside the margins of both A4 and US Letter.
STYLE = """
@page { margin: 14mm }
* { box-sizing: border-box; margin: 0 }
body { font: 10pt/1.35 system-ui, sans-serif; color: #20232a; background: #fff }
.page { width: 180mm; height: 248mm; margin: auto; display: flex; flex-direction: column; gap: 4mm }
.page + .page { break-before: page }
h1, h2 { font-size: 18pt; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
header p, footer, .facts { color: #50555f }
footer { display: flex; justify-content: space-between; gap: 8mm; font-size: 8pt }
footer span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
footer span + span { flex: none }
.cards { flex: 1; min-height: 0; display: grid; gap: 4mm;
  grid-template: repeat(var(--rows), minmax(0, 1fr)) / repeat(var(--columns), minmax(0, 1fr)) }
article { display: flex; flex-direction: column; gap: 2mm; padding: 3mm;
  border: 0.3mm solid #c4c8d0; border-radius: 2.5mm }
h3 { display: flex; justify-content: space-between; align-items: baseline; font-size: 13pt }
.facts { font-size: 9pt; font-weight: normal }
.board { flex: 3 1 0; min-height: 0 }
.tray { flex: 1 1 0; min-height: 13mm; max-height: 32mm; display: flex; justify-content: center;
  align-items: center }
.tray svg { width: auto; height: auto; max-width: 100%; max-height: 100% }
svg { display: block; width: 100%; height: 100% }
@media screen {
  body { background: #e4e6ea; padding: 4mm 0 }
  .page { width: 204mm; height: 272mm; padding: 12mm; margin: 4mm auto; background: #fff;
    box-shadow: 0 1px 4px #0004 }
}
"""


class Printable(Protocol):
    """What the booklet needs of a challenge."""

    @property
    def puzzle(self) -> Puzzle: ...
    @property
    def answer(self) -> Solution: ...
    @property
    def clues(self) -> int: ...
    @property
    def difficulty(self) -> str: ...


class PageGrid(NamedTuple):
    """A way to divide a page, and the millimetres that it leaves for each board."""

    columns: int
    rows: int
    width: float
    height: float


CHALLENGE_PAGES = (
    PageGrid(2, 3, 82, 43),
    PageGrid(1, 4, 174, 29),
    PageGrid(2, 2, 82, 71),
    PageGrid(1, 3, 174, 43),
    PageGrid(1, 2, 174, 71),
    PageGrid(1, 1, 174, 155),
)
ANSWER_PAGES = (
    PageGrid(3, 4, 51, 40),
    PageGrid(2, 5, 82, 28),
    PageGrid(2, 3, 82, 59),
    PageGrid(1, 5, 174, 28),
    PageGrid(1, 2, 174, 98),
    PageGrid(1, 1, 174, 215),
)
CHALLENGE_CELL, ANSWER_CELL = 4.6, 3.8  # the smallest that read well, in millimetres


def booklet(
    challenges: Iterable[Printable], path: str | os.PathLike[str], *, title: str | None = None
) -> None:
    """Write an `.html` file of pages to print: the challenges, then their answers."""
    format_of(path, FORMATS)
    text = booklet_html(list(challenges), title)
    with atomic_write(path) as stream:
        stream.write(text.encode())


def booklet_html(challenges: Sequence[Printable], title: str | None = None) -> str:
    """The whole document."""
    if not challenges:
        raise PuzzleError("a booklet needs at least one challenge")
    first = challenges[0].puzzle
    name = escape(printable(title or first.title or "Tiling challenges"))
    numbered = list(enumerate(challenges, 1))
    sample = _board(first, Solution(first, ()))
    pages = [
        *_pages(
            f"<h1>{name}</h1><p>{_rules(first)}</p>",
            [_challenge_card(number, challenge) for number, challenge in numbered],
            _division(sample, CHALLENGE_PAGES, CHALLENGE_CELL),
        ),
        *_pages(
            "<h2>Answers</h2>",
            [_card(number, "", _board(each.puzzle, each.answer)) for number, each in numbered],
            _division(sample, ANSWER_PAGES, ANSWER_CELL),
        ),
    ]
    body = "".join(
        f'<section class="page">{page}<footer><span>{name}</span>'
        f"<span>page {number} of {len(pages)}</span></footer></section>\n"
        for number, page in enumerate(pages, 1)
    )
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head><meta charset="utf-8">'
        '<meta name="viewport" content="width=800">'
        f"<title>{name}</title><style>{STYLE}</style></head>\n<body>\n{body}</body>\n</html>\n"
    )


def _rules(puzzle: Puzzle) -> str:
    board = puzzle.board
    sentences = ["Set out the pieces shown, then add those under the board."]
    if board.optional:
        limit = "" if puzzle.max_open is None else f", {puzzle.max_open:,} at most"
        which = "Cells" if len(board.optional) == len(board.cells) else "Pale cells"
        sentences.append(f"{which} may stay open{limit}.")
    if board.cell_colors:
        sentences.append("A coloured cell of a piece must lie on a cell of its colour.")
    if board.extent[2] > 1:
        sentences.append("The layers are drawn side by side.")
    for verb, bound in (
        ("turned", [piece.name for piece in puzzle.pieces if not piece.rotate]),
        ("flipped", [p.name for p in puzzle.pieces if not p.flip and not board.grid.solid]),
    ):
        if bound:
            who = "Pieces" if len(bound) == len(puzzle.pieces) else ", ".join(bound)
            sentences.append(f"{who} may not be {verb}.")
    return escape(printable(" ".join([*sentences, "There is exactly one answer."])))


def _division(board: Figure, choices: Sequence[PageGrid], smallest: float) -> PageGrid:
    """The most cards to a page that keep the board's cells large enough."""
    for cards in choices:
        if CELL * min(cards.width / board.width, cards.height / board.height) >= smallest:
            return cards
    return choices[-1]


def _pages(heading: str, cards: Sequence[str], division: PageGrid) -> Iterator[str]:
    columns, rows, *_ = division
    grid = f'<div class="cards" style="--columns:{columns};--rows:{rows}">'
    each = columns * rows
    for start in range(0, len(cards), each):
        yield f"<header>{heading}</header>{grid}{''.join(cards[start : start + each])}</div>"


def _challenge_card(number: int, challenge: Printable) -> str:
    puzzle = challenge.puzzle
    facts = f"{challenge.difficulty}, {plural(challenge.clues, 'clue')}"
    return _card(number, facts, _board(puzzle, Solution(puzzle, puzzle.givens)), _tray(puzzle))


def _card(number: int, facts: str, board: Figure, tray: Figure | None = None) -> str:
    return (
        f'<article><h3>{number}<span class="facts">{escape(facts)}</span></h3>'
        f'<div class="board">{figure_svg(board)}</div>'
        + (f'<div class="tray">{figure_svg(tray)}</div>' if tray else "")
        + "</article>\n"
    )


def _board(puzzle: Puzzle, position: Solution) -> Figure:
    """Pieces carry their names, so that a black-and-white print will do."""
    return framed(scene_figure(named(SceneBuilder(puzzle).position(position.placements)), CELL), 2)


def _tray(puzzle: Puzzle) -> Figure:
    """The pieces that are still to be placed, in a strip of even rows."""
    builder, size, left = SceneBuilder(puzzle), 12, puzzle.copies_left()
    pieces = []
    for piece in puzzle.pieces:
        least, most = left.get(piece.name, (0, 0))
        if most != 0:
            count = least, None if piece.count.most is None else most
            pieces.append(scene_figure(builder.piece(piece.replace(count=count)), size))
    each = ceil(len(pieces) / max(1, round((len(pieces) / 6) ** 0.5)))
    rows = [row_of(pieces[i : i + each], size, align=1) for i in range(0, len(pieces), each)]
    return framed(column_of(rows, size / 2), 1)
