"""The parts of the build that pyproject.toml cannot express."""

import os
from pathlib import Path

from setuptools import Extension, find_packages, setup

CATALOGUE = {"tiling.data.boards": "boards", "tiling.data.pieces": "pieces"}
COMMON = Path("tiling/common")


def extension(folder: Path) -> Extension:
    """The C files of `a/b/native/` become `a.b._native`, if there is a compiler."""
    return Extension(
        ".".join([*folder.parent.parts, "_native"]),
        sources=sorted(path.as_posix() for path in folder.glob("*.c")),
        depends=sorted(path.as_posix() for path in [*folder.glob("*.h"), *COMMON.glob("*.h")]),
        include_dirs=[COMMON.as_posix()],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        # Fused multiply-adds round differently, and a seed must mean the same on every machine.
        extra_compile_args=["-std=c11", "-O3", "-g0", "-ffp-contract=off", "-fvisibility=hidden"],
        libraries=["m"],
        py_limited_api=True,
        optional=not os.environ.get("TILING_REQUIRE_NATIVE"),
    )


setup(
    packages=[*find_packages(include=["tiling", "tiling.*"]), *CATALOGUE],
    package_dir=CATALOGUE,
    package_data={"": ["py.typed", "*.pyi"], **{name: ["*", "*/*"] for name in CATALOGUE}},
    include_package_data=False,
    ext_modules=[extension(folder) for folder in sorted(Path("tiling").glob("**/native"))],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
