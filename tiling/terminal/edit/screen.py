"""The board editor's loop: events in, canvases out, and the one place where it writes a file."""

import os
from dataclasses import replace

from tiling.common.errors import Interrupted, PuzzleError
from tiling.common.inputs import is_same_file
from tiling.common.settings import Settings
from tiling.common.signals import handled
from tiling.files.save import save, update
from tiling.terminal.background import REFRESH
from tiling.terminal.edit.analysis import DraftFindings, analysis
from tiling.terminal.edit.state import Editor, click, click_piece, drag, leave, press
from tiling.terminal.edit.view import draw
from tiling.terminal.screen import Event, Screen
from tiling.terminal.window import Page


def edit(editor: Editor, settings: Settings) -> Editor:
    """Run the editor until the user leaves; returns its last state.

    Ctrl-C raises `Interrupted` with that state, after one chance to save unsaved work.
    """
    interrupts: list[int] = []  # Ctrl-C is answered between two keys
    ctrl_c = handled("SIGINT", lambda number, _: interrupts.append(number))
    try:
        with analysis(settings) as found_for, Screen(mouse=True) as screen, ctrl_c:
            page, shown = Page(screen.canvas()), None
            event: Event | None = None
            while editor.request != "quit":
                findings = found_for(editor)
                # Keys that are already waiting are dealt with before the next drawing.
                if event is None and shown != (editor, findings):
                    page = draw(editor, findings, screen.caps, screen.rows, screen.columns, page)
                    screen.show(page.canvas)
                    shown = editor, findings
                event = screen.read(0 if event else REFRESH)
                if interrupts:
                    interrupts.clear()
                    if editor.question == "quit" or not editor.unsaved:
                        raise KeyboardInterrupt
                    editor = leave(editor)
                if event and event.key == "resize":
                    shown = None
                elif event:
                    editor = carry_out(_respond(editor, event, findings, page))
    except KeyboardInterrupt:
        raise Interrupted(editor) from None
    return editor


def carry_out(editor: Editor) -> Editor:
    """Save, if the last key asked for that. A save that fails loses nothing and says why."""
    if editor.request not in ("save", "overwrite"):
        return editor
    name, request = editor.typed, editor.request
    if not os.path.splitext(name)[1] and name != editor.path:
        name += ".toml"
    editor = replace(editor, request=None, typed=name)
    path = os.path.expanduser(name)
    if request == "save" and name != editor.path and os.path.exists(path):
        return replace(editor, question="overwrite")
    try:
        (update if is_same_file(path, editor.source) else save)(editor.draft.puzzle, path)
    except PuzzleError as error:
        return replace(editor, message=f"not saved (S picks another name): {error}", leaving=False)
    return replace(
        editor,
        saved=editor.draft,
        path=name,
        path_agreed=True,
        written=name,
        message=f"saved {name}",
        request="quit" if editor.leaving else None,
    )


def _respond(editor: Editor, event: Event, findings: DraftFindings, page: Page) -> Editor:
    if event.key == "click" and event.position in page.pieces:
        return click_piece(editor, page.pieces[event.position])
    if event.key == "click":
        return click(editor, event.cell) if event.cell else replace(editor, brush=None)
    if event.key == "drag":
        return drag(editor, event.cell) if event.cell else editor
    moves = findings.suggestions.moves if findings.suggestions else ()
    return press(editor, event.key, moves)
