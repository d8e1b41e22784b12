"""Users' text, made safe to print."""


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey. Line ends stay."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c for c in text if c.isprintable() or c == "\n")


def plural(number: int, noun: str) -> str:
    """`1 cell`, `21,200 solutions`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def excerpt(text: str, length: int = 60) -> str:
    """The start of a text that may be too long for a message."""
    return text if len(text) <= length else text[: length - 3] + "..."
