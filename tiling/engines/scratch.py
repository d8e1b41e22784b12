"""The file to which a sweep spills. core/sweep_spill.c says what is in it."""

import sys
import weakref

if sys.platform == "win32":
    import msvcrt


class ScratchFile:
    """A temporary file with no name, which goes with this object or with the process."""

    def __init__(self) -> None:
        import tempfile  # start-up: it is slow to load, and few counts spill

        self.folder = tempfile.gettempdir()
        self._file = tempfile.TemporaryFile(buffering=0, prefix="tiling-")  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    @property
    def handle(self) -> int:
        """The system's own number for the file."""
        if sys.platform == "win32":
            return msvcrt.get_osfhandle(self._file.fileno())
        return self._file.fileno()

    @property
    def note(self) -> str:
        """The note that tells the user of the file."""
        return (
            f"the search has filled its memory; it goes on with a scratch file in {self.folder}, "
            "but a larger --memory would be quicker"
        )
