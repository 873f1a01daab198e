"""Cells' outputs as HTML, with their pictures in files that load when they are scrolled to."""

import base64
import hashlib
import mimetypes
import re
from collections.abc import Set
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from markupsafe import Markup
from nbformat import NotebookNode

from biaslab.site.frames import LAB_TYPE
from biaslab.site.prose import for_the_web, markdown, printed

WIDGET_TYPE = "application/vnd.jupyter.widget-view+json"
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif")
EMBEDDED = re.compile(r"data:(image/[\w+]+);base64,(.*)", re.DOTALL)
COLOUR_CODES = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


class Outputs:
    """`pages` are the names that links may go to. `beside` is where a lesson's own pictures are."""

    def __init__(self, site: Path, pages: Set[str], beside: Path) -> None:
        self._site, self._pages, self._beside = site, pages, beside

    def html(self, output: NotebookNode) -> Markup:
        """Nothing for a lab, which is a block of its own, or for what only a kernel can show."""
        if output.output_type == "stream":
            text = COLOUR_CODES.sub("", output.text)
            return printed(text) if output.name == "stdout" and text.strip() else Markup()
        data = output.get("data", {})
        kind = next((each for each in PICTURE_TYPES if each in data), None)
        if LAB_TYPE in data or WIDGET_TYPE in data:
            return Markup()
        if "text/html" in data:
            html = data["text/html"]
            return self._boxed("picture", html) if kind else self._words_and_picture(html)
        if kind:
            size = output.metadata.get(kind, {})
            sizes = "".join(f' {key}="{size[key]}"' for key in ("width", "height") if key in size)
            image = Markup('<img src="data:{};base64,{}" alt="{}"{}>')
            alt = data.get("text/plain", "")
            return self._boxed("picture", image.format(kind, data[kind], alt, Markup(sizes)))
        if "image/svg+xml" in data:
            return self._boxed("picture", data["image/svg+xml"])
        if source := data.get("text/markdown") or data.get("text/latex"):
            return self._boxed("rich", markdown(source))
        return printed(data["text/plain"]) if data.get("text/plain", "").strip() else Markup()

    def with_attachments(self, cell: NotebookNode) -> str:
        """A Markdown cell's source, with the pictures that were pasted into it."""
        source: str = cell.source
        for name, forms in cell.get("attachments", {}).items():
            kind, content = next(iter(forms.items()))
            address = self._picture_file(base64.b64decode(content), kind)
            source = source.replace(f"attachment:{name}", address)
        return source

    def fitted(self, html: str) -> BeautifulSoup:
        page = for_the_web(html, self._pages)
        for image in page.select("img[src]"):
            address = str(image["src"])
            if embedded := EMBEDDED.fullmatch(address):
                image["src"] = self._picture_file(base64.b64decode(embedded[2]), embedded[1])
            elif own := self._own_picture(address):
                image["src"] = own
            image["loading"] = "lazy"
        return page

    def _words_and_picture(self, html: str) -> Markup:
        """A picture that follows the words gets its own box, so a slide can set it beside them."""
        page = BeautifulSoup(html, "html.parser")
        last = page.select_one(":root > :not(img) + img:last-child")
        picture = str(last.extract()) if last else ""
        return self._boxed("rich", str(page) if last else html) + self._boxed("picture", picture)

    def _boxed(self, kind: str, html: str) -> Markup:
        return Markup(f'<div class="{kind}">{self.fitted(html)}</div>') if html else Markup()

    def _own_picture(self, address: str) -> str | None:
        path, kind = self._beside / unquote(address), mimetypes.guess_type(address)[0] or ""
        if urlsplit(address).scheme or not (kind.startswith("image/") and path.is_file()):
            return None
        return self._picture_file(path.read_bytes(), kind)

    def _picture_file(self, content: bytes, kind: str) -> str:
        name = f"images/{hashlib.sha256(content).hexdigest()[:16]}{mimetypes.guess_extension(kind)}"
        (self._site / "images").mkdir(exist_ok=True)
        (self._site / name).write_bytes(content)
        return name
