"""The English words for months, days and weekdays, however a label spells them."""

import re

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
WORDS = {"month": MONTHS, "day": tuple(map(str, range(1, 32))), "weekday": WEEKDAYS}


def meaning(label: str) -> tuple[str, int] | None:
    """`month`, `day` or `weekday`, and which from 0: of `Jan`, `SEPT.`, `04`, `1st`, `Thurs`."""
    word = label.strip().removesuffix(".").lower()
    if match := re.fullmatch(r"0?([1-9][0-9]?)(?:st|nd|rd|th)?", word):
        return ("day", int(match[1]) - 1) if int(match[1]) <= 31 else None
    for kind, shortest in (("month", 3), ("weekday", 2)):
        for index, name in enumerate(WORDS[kind]):
            if len(word) >= shortest and name.lower().startswith(word):
                return kind, index
    return None
