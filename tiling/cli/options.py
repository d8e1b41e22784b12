"""The options that several commands share."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from tiling.cli.output import note
from tiling.model.errors import PuzzleError
from tiling.model.resources import parse_size


def whole_number(text: str) -> int:
    """An argument that is 0 or more."""
    digits = text.replace(",", "").replace("_", "")
    if not (digits.isascii() and digits.isdigit()):
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(digits)


def positive(text: str) -> int:
    """An argument that is 1 or more."""
    if (number := whole_number(text)) < 1:
        raise argparse.ArgumentTypeError("expected 1 or more")
    return number


def seconds(text: str) -> float:
    """An argument that is a time above 0."""
    with suppress(ValueError):
        if 0 < (value := float(text)) < float("inf"):
            return value
    raise argparse.ArgumentTypeError(f"expected a number of seconds above 0, not {text!r}")


def size(text: str) -> int:
    """An argument that is an amount of memory."""
    try:
        return parse_size(text)
    except PuzzleError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the answer as one JSON object")


def add_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--threads", type=positive, metavar="N", help="default: every core")


def add_memory(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--memory", type=size, default="1G", metavar="SIZE", help="a ceiling (default: 1G)"
    )


def add_search(parser: argparse.ArgumentParser) -> None:
    """--engine, --threads and --memory."""
    parser.add_argument(
        "--engine", type=str.lower, choices=["auto", "sweep", "dlx", "mask"], default="auto"
    )
    add_threads(parser)
    add_memory(parser)


def search_options(args: argparse.Namespace) -> dict[str, Any]:
    """What `add_search` read, as keyword arguments. Says so if the fast engines are missing."""
    note_slow_path()
    return {"engine": args.engine, "threads": args.threads, "memory": args.memory}


def note_slow_path() -> None:
    """One line, when the package was installed without a compiler."""
    from tiling.solve import compiled

    if not compiled.AVAILABLE:
        note(f"note: using the slower mask engine; {compiled.ADVICE}")


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=whole_number, metavar="N", help="repeat a random run")


def chosen_seed(args: argparse.Namespace) -> int:
    """The seed asked for or a fresh one, announced either way."""
    seed: int = int.from_bytes(os.urandom(3)) if args.seed is None else args.seed
    note(f"seed {seed}")
    return seed


@contextmanager
def cluster_client(args: argparse.Namespace) -> Iterator[Any]:
    """The Dask client that --cluster asks for, or None."""
    if args.cluster is None:
        yield None
        return
    from tiling.jobs.cluster import connect

    with connect(args.cluster, args.threads) as client:
        if not client.nthreads():
            note("note: the scheduler has no workers yet; waiting for one")
        yield client
