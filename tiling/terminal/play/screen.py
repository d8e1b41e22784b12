"""A game's loop: events in, canvases out."""

from dataclasses import replace

from tiling.common.errors import Interrupted
from tiling.common.settings import Settings
from tiling.terminal.background import REFRESH
from tiling.terminal.play.analysis import analysis
from tiling.terminal.play.state import Game, advised, click, drag, hover, press, release, take
from tiling.terminal.play.view import draw
from tiling.terminal.screen import Event, Screen
from tiling.terminal.window import Page


def play(game: Game, settings: Settings) -> Game:
    """Play until the user leaves; returns the last state. Ctrl-C raises `Interrupted` with it."""
    try:
        with analysis(settings) as found_for, Screen(pointer=True) as screen:
            page, shown = Page(screen.canvas()), None
            event: Event | None = None
            while not game.over:
                findings = found_for(game)
                if game.wants_hint and findings.hint:
                    game = advised(game, findings.hint)
                # Events that are already waiting are dealt with before the next drawing.
                if event is None and shown != (game, findings):
                    page = draw(game, findings, screen.caps, screen.rows, screen.columns, page)
                    screen.show(page.canvas)
                    shown = game, findings
                event = screen.read(0 if event else REFRESH)
                if event and event.key == "resize":
                    shown = None
                elif event:
                    game = respond(game, event, page)
    except KeyboardInterrupt:
        raise Interrupted(game) from None
    return game


def respond(game: Game, event: Event, page: Page) -> Game:
    """The state after an event on that page."""
    match event.key:
        case "hover":
            return hover(game, event.cell)
        case "drag":
            return drag(game, event.cell)
        case "release":
            return release(game, event.cell)
        case "click" if game.helping:
            return replace(game, helping=False)
        case "click" if event.position in page.pieces:
            return take(game, page.pieces[event.position])
        case "click" if event.position in page.keys:
            return press(game, page.keys[event.position])
        case "click":
            return click(game, event.cell)
    return press(game, event.key)
