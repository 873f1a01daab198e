"""Numbers, lists and users' own words as they appear in sentences."""

import difflib
import math
import unicodedata
from collections.abc import Iterable


def number(value: float, digits: int = 2) -> str:
    """Rounded, with a real minus sign, and never −0.00."""
    if math.isnan(value):
        return "undefined"
    return f"{value:z,.{digits}f}".replace("-", "−")


def short(value: float) -> str:
    """Up to four significant digits, with no trailing zeros: 2, −0.25, 1,500."""
    return number(value, 0) if not abs(value) < 1000 else f"{value:z.4g}".replace("-", "−")


def in_full(value: float) -> str:
    """Up to twelve significant digits: −999,999."""
    return f"{value:z,.12g}".replace("-", "−").replace("inf", "∞")


def percent(share: float, digits: int = 0) -> str:
    return "undefined" if math.isnan(share) else f"{number(100 * share, digits)}%"


def listing(items: Iterable[object], most: int = 6) -> str:
    """'a, b and c', cut short after `most` items."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def name_key(name: object) -> str:
    """Equal for names that differ only in case, in spacing or in how accents are stored."""
    return " ".join(unicodedata.normalize("NFC", str(name)).split()).casefold()


def quoted(text: object, most: int = 60) -> str:
    """Someone's own words, fit for one line of a sentence."""
    return f"“{shortened(text, most)}”"


def shortened(text: object, most: int) -> str:
    line = "".join(filter(str.isprintable, " ".join(str(text).split())))
    return line if len(line) <= most else f"{line[: most // 2]}…{line[-((most - 1) // 2) :]}"


def suggestion(wanted: object, names: Iterable[object], plural: str) -> str:
    """The nearest of the names, or else a list of them."""
    by_key = {name_key(name): name for name in names}
    if close := difflib.get_close_matches(name_key(wanted), by_key, n=1):
        return f"Did you mean {quoted(by_key[close[0]])}?"
    return f"The {plural} are {listing(map(quoted, by_key.values()), 12)}."
