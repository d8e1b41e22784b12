"""The former home of `TerminalCaps`."""

from tiling.render.canvas import TerminalCaps as TerminalCaps
