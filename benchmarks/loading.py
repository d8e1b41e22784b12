"""How fast absurd input is refused, and how set-up time grows with the number of placements."""

import gzip
import subprocess
import tempfile
import time
from pathlib import Path

from installs import isolated_python

import tiling
from tiling.cover.problem import encode

# The child reports on itself, so that its figures leave out this process.
MEASURED = """
import sys, time
from tiling.cli.main import main
status = main(sys.argv[1:])
peak = [line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")]
print(status, time.process_time(), int(peak[0]) // 1024)
"""
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
FILES = {
    "2 GB of gzip": gzip.compress(b"#" * 2**20) * 2000,
    "XML entities": f'<!DOCTYPE a [<!ENTITY e0 "#">{ENTITIES}]><puzzle>&e12;</puzzle>'.encode(),
    "2,000,000 cells": (b"#" * 1000 + b"\n") * 2000,
    "50,000 pieces": b'board = "#"\n[pieces]\n'
    + b"".join(b'p%d = "#"\n' % n for n in range(50_000)),
}
ARGUMENTS = {
    "99999x99999": ["99999x99999", "--pieces", "domino"],
    "10^12 copies": ["2x2", "--pieces", f"domino={10**12}"],
    "10^8 placed cells": ["200x200", "--pieces", "40x50=20"],
}


def refusal(name, arguments):
    command = [*isolated_python(), "-c", MEASURED, "count", *arguments]
    status, seconds, peak = subprocess.run(command, capture_output=True, text=True).stdout.split()
    print(f"  {name:<18} status {status}  {float(seconds):5.2f} s  {peak:>4} MB")


def set_up(side, pieces):
    started = time.process_time()
    placements = len(encode(tiling.load(f"{side}x{side}", pieces=pieces)).cover.options)
    seconds = time.process_time() - started
    print(
        f"  {f'{side}x{side}':<8} {pieces:<16} {placements:>10,} placements  {seconds:5.2f} s  "
        f"{seconds / placements * 1e6:4.1f} microseconds each"
    )


def main():
    print("Refusals: CPU time and peak memory of the whole command")
    for name, arguments in ARGUMENTS.items():
        refusal(name, arguments)
    with tempfile.TemporaryDirectory() as folder:
        for name, content in FILES.items():
            path = Path(folder, "input")
            path.write_bytes(content)
            refusal(name, [str(path)] + (["--pieces", "domino"] if "cells" in name else []))
    print("Set-up: from a name to an exact cover")
    for side in (25, 50, 100, 200):
        set_up(side, "pentominoes=any")
    set_up(100, "hexominoes=any")


if __name__ == "__main__":
    main()
