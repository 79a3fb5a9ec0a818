"""Plain text and Markdown, in any of the layouts."""

from pathlib import Path

from linecut.script import layouts
from linecut.script.elements import Element
from linecut.script.fountain import typed_text
from linecut.script.page import rows_of


def read(path: Path) -> list[Element]:
    return layouts.parse(rows_of(typed_text(path)))
