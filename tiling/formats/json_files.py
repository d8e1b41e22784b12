"""JSON files: a shape, an object or a list of shapes, or an object with the keys of our TOML.

Each becomes the table that the same puzzle has in TOML, and is read as that.
"""

import json
import re
from collections import Counter
from collections.abc import Collection
from typing import Any

from tiling.common import limits
from tiling.common.errors import PuzzleError, Remark
from tiling.common.text import excerpt, nearest, quoted
from tiling.formats.toml import FILE_FORMS, KEYS, SHAPE_KEYS, TomlTable
from tiling.shapes.drawings import CELL_MARKS, is_drawn, is_size, marks_in
from tiling.shapes.tables import readings

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_TELLING_KEY = (
    r"^n$|qty|quant|copies|amount|count|^m(in|ax)|mirror|reflect|flip|rotat|turn|orient|fixed"
)
_DEEPEST = 20  # lists and objects within each other; a puzzle needs 8


class JsonTable(TomlTable):
    """An object of a JSON file. Such a file is often one line, so its errors name keys."""

    def _placed(self, key: str, remark: Remark) -> Remark:
        row = f"row {remark.line}: " if remark.line else ""
        return Remark(row + remark.cause, source=".".join(map(excerpt, (*self._path, key))))

    def spare_keys(self, known_keys: Collection[str]) -> list[str]:
        """A program's own keys, such as `id`, unless they may be misspelt or change the count."""
        return [
            key
            for key in self.values
            if not (nearest(key, known_keys) or re.search(_TELLING_KEY, key.lower()))
        ]


def parse_json(text: str) -> Any:
    """The value, within the limits that a TOML file has."""
    limits.TEXT_LENGTH.check(len(text))
    if re.fullmatch(r"[-0-9,\s()\[\]{}]*", text) and "(" in text:  # as Python prints coordinates
        text = text.translate(str.maketrans("(){}", "[][]"))
    skeleton = re.sub(_STRING, "", text)
    limits.TOML_VALUES.check(skeleton.count(","))
    if re.search(r"\b\w{1000}", skeleton):
        raise PuzzleError("a number in it is far too long")
    depth = 0
    for bracket in re.finditer(r"[\[\]{}]", skeleton):
        if (depth := depth + (1 if bracket[0] in "[{" else -1)) > _DEEPEST:
            raise PuzzleError("its lists or tables are nested too deeply")
    try:
        # A no-break space comes with text that was copied from a web page.
        text = text.replace("\xa0", " ")
        return json.loads(text, object_pairs_hook=_object, parse_float=_number, strict=False)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON: {error.msg[0].lower()}{error.msg[1:]}"
        if text[error.pos :].startswith(tuple("'“”‘’(TF")):
            cause += '; JSON has straight quotes ("), square brackets, true and false'
        elif text[error.pos :].startswith(tuple("/#]}")):
            cause += "; JSON has no comments, and no comma after a last entry"
        raise PuzzleError(cause, error.lineno) from None


def _number(text: str) -> float:
    """Data frames write whole numbers as 2.0."""
    return int(number) if (number := float(text)).is_integer() else number


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key with `null` is left out. A second use of a key would hide the first."""
    for key, uses in Counter(key for key, _ in pairs).most_common(1):
        if uses > 1:
            raise PuzzleError(f"the key {quoted(key)} is there twice")
    return {key: value for key, value in pairs if value is not None}


def as_tables(value: Any) -> tuple[JsonTable, JsonTable | None]:
    """The file's table. If that is a board which could be pieces instead, also their table."""
    if isinstance(value, dict):
        board, pieces = _from_object(value)
    elif isinstance(value, list) and value:
        board, pieces = _from_list(value)
    else:
        raise PuzzleError(f"it holds no shape; {FILE_FORMS}")
    first, *others = (JsonTable(table, "") for table in (board, pieces) if table is not None)
    return first, others[0] if others else None


_Tables = tuple[dict[str, Any] | None, dict[str, Any] | None]


def _from_object(value: dict[str, Any]) -> _Tables:
    keys = {key.casefold(): key for key in value}
    if "slide" in keys or not keys.keys().isdisjoint(("board", "pieces")):
        return value, None
    shapes = [key for key in SHAPE_KEYS if key in keys]
    if len(shapes) == 1 and keys.keys() <= {*KEYS, *shapes, "name"}:
        rest = dict(value)
        shape, name = rest.pop(keys[shapes[0]]), rest.pop(keys.get("name", ""), "A")
        shape = shape if shapes == ["shape"] else {shapes[0]: shape}
        return rest | {"board": shape}, rest | {"pieces": {str(name): shape}}
    for key, entry in value.items():
        drawn = isinstance(entry, str) and (is_size(entry) or is_drawn(entry.replace("\n", "")))
        if key.casefold() in KEYS or not (drawn or isinstance(entry, list | dict)):
            raise PuzzleError(
                f"it is JSON in a scheme of its own, with the key {quoted(key)}; {FILE_FORMS}"
            )
    return None, {"pieces": value}


def _from_list(value: list[Any]) -> _Tables:
    board, one_piece, pieces = {"board": value}, {"pieces": [value]}, {"pieces": value}
    if all(isinstance(entry, str) for entry in value):
        if any(re.search(r"/.|\n.", entry) or is_size(entry) for entry in value):
            return {"board": value[0]} if len(value) == 1 else None, pieces
        return board, pieces if marks_in("".join(value)) <= CELL_MARKS else one_piece
    if not all(isinstance(entry, list) for entry in value):
        return None, pieces
    inner = [each for entry in value for each in entry]
    if not any(isinstance(each, list | dict) or len(_text(each)) > 1 for each in inner):
        return board, one_piece
    lengths = {len(each) if isinstance(each, list | str) else -1 for each in inner}
    is_box = len(set(map(len, value))) == len(lengths) == 1
    layered = is_box and (isinstance(inner[0], str) or "mask" in readings(value))
    return board if layered else None, pieces


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""
