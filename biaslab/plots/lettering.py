"""Other people's words in pictures: any length, any script, and `$` that is only a dollar."""

import contextlib
import warnings
from collections.abc import Iterator

from matplotlib import font_manager

USUAL_FONT = "DejaVu Sans"
WIDER_FONTS = ("Noto Sans CJK JP", "Microsoft YaHei", "PingFang SC", "Arial Unicode MS")


@contextlib.contextmanager
def any_letters() -> Iterator[None]:
    """For pictures whose text a browser will draw: a glyph that matplotlib lacks is no matter."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        yield


def fonts() -> list[str]:
    """The usual font, then those installed here that also have Chinese, Japanese and Korean."""
    installed = set(font_manager.get_font_names())
    return [USUAL_FONT, *(name for name in WIDER_FONTS if name in installed)]


def as_label(name: object) -> str:
    """matplotlib takes `$` for a formula, and leaves out of a legend what starts with `_`."""
    words = str(name).replace("$", r"\$")
    return f" {words}" if words.startswith("_") or not words else words
