"""Which of two labels means yes."""

import re
from collections.abc import Iterable
from itertools import permutations
from typing import Any

from biaslab.text import listing, name_key

_YES = "1 t yes y positive pos ja j oui si sí sì sim tak da ano evet kyllä igen да 是 はい"
_NO = "0 -1 f no n negative neg - nein nee nej nei non não nie ne nu hayır ei nem нет 否 いいえ"
YES, NO = set(_YES.split()), set(_NO.split())
NEGATION = re.compile(r"(did not|not|non|no|un)[ _-]?")


def label_key(label: Any) -> str:
    """Equal for labels that mean the same: "Yes" and "yes ", or True, 1 and 1.0."""
    text = name_key(label)
    text = {"true": "1", "false": "0", "+": "pos"}.get(text, text)
    return text.removeprefix("+").removesuffix(".0")


def usual_positive(labels: Iterable[Any]) -> str | None:
    """The key of the label that plainly means yes: ja beside nein, paid beside unpaid."""
    keys = {label_key(label) for label in labels}
    if keys <= YES | NO and len(keys & YES) <= 1 and len(keys & NO) <= 1:
        return min(keys & YES, default="1")
    for yes, no in permutations(keys) if len(keys) == 2 else []:
        negated = no.endswith(yes) and NEGATION.fullmatch(no.removesuffix(yes))
        if negated or (yes.startswith((">", "≥")) and no.startswith(("<", "≤"))):
            return yes
    return None


def positive_key(labels: list[Any], positive: Any) -> str:
    """The key of the positive label among `labels`, which must be of two kinds at most."""
    spellings = {label_key(label): repr(label) for label in labels}
    found = listing(spellings.values())
    if len(spellings) > 2:
        raise ValueError(
            f"Found {len(spellings)} different labels ({found}). Give yes/no decisions, not "
            "scores, and spell them the same way in y_true and y_pred."
        )
    if positive is None:
        if (key := usual_positive(labels)) is None:
            raise ValueError(f"The labels are {found}. Say which means yes, with positive=...")
        return key
    key = label_key(positive)
    # A batch may hold no yes at all. But "yes" beside positive=1 is another spelling, not a no.
    both = {key, *spellings}
    if key not in spellings and (len(both) > 2 or both <= YES or both <= NO):
        raise ValueError(f"positive={positive!r} is not among the labels. They are {found}.")
    return key
