"""Sets one Fountain screenplay in each format, in Latin and in Cyrillic letters, and times `linecut script` on each.

python benchmarks/scripts.py SCREENPLAY.fountain

It prints the least CPU time of three runs, start-up included, and how many speeches differ from the Fountain's.
"""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from string import ascii_letters

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import docx
from docx.shared import Inches
from matplotlib.font_manager import findfont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from linecut import read_script
from script_samples import INDENTS, fdx

Paragraphs = list[tuple[str, str]]

_LOWER = "абцдефгхийклмнопярстувшжыз"
CYRILLIC = str.maketrans(ascii_letters, _LOWER + _LOWER.upper())
ROWS_ON_A_PAGE = 54


def paragraphs_of(path: Path, letters: dict[int, int]) -> Paragraphs:
    found = []
    for number, scene in enumerate(read_script(path).scenes):
        found.append(("Scene Heading", f"INT. PLACE {number} - DAY"))
        for line in scene.lines:
            parts = ("Action", line.action), ("Character", line.speaker), ("Dialogue", line.text)
            found += [(kind, text.replace("*", "").translate(letters)) for kind, text in parts if text]
    return found


def typed(paragraphs: Paragraphs, *, laid_out: bool) -> Iterator[str]:
    for kind, text in paragraphs:
        yield from [""] * (kind != "Dialogue")
        rows = textwrap.wrap(text, 35 if kind == "Dialogue" else 60, break_on_hyphens=False) if laid_out else [text]
        yield from (" " * INDENTS.get(kind, 0) * laid_out + row for row in rows)


def write_all(paragraphs: Paragraphs, folder: Path, legacy: str) -> None:
    rows = list(typed(paragraphs, laid_out=True))
    (folder / "script.fountain").write_text("\n".join(typed(paragraphs, laid_out=False)), "utf-8")
    (folder / f"{legacy}.txt").write_text("\n".join(rows), legacy, "replace")
    (folder / "script.fdx").write_text(fdx(paragraphs), "utf-8")
    document = docx.Document()
    for kind, text in paragraphs:
        layout = document.add_paragraph(text).paragraph_format
        layout.left_indent, layout.space_before = Inches(INDENTS.get(kind, 0) / 10), Inches((kind != "Dialogue") / 6)
        layout.space_after = 0
    document.save(str(folder / "script.docx"))
    registerFont(TTFont("Mono", findfont("DejaVu Sans Mono")))
    canvas = Canvas(str(folder / "script.pdf"), pagesize=(612, 792), initialFontName="Mono")
    for top in range(0, len(rows), ROWS_ON_A_PAGE):
        for index, row in enumerate(rows[top : top + ROWS_ON_A_PAGE]):
            canvas.drawString(108 + 7.2 * (len(row) - len(row.lstrip())), 708 - 12 * index, row.strip())
        canvas.showPage()
    canvas.save()


def timed(path: Path) -> tuple[float, Counter[str]]:
    before = sum(os.times()[2:4])
    said = subprocess.check_output([sys.executable, "-m", "linecut_app", "script", path, "--json"])
    speeches = Counter(line["text"] for scene in json.loads(said)["scenes"] for line in scene["lines"])
    return sum(os.times()[2:4]) - before, speeches


if __name__ == "__main__":
    for name, letters, legacy in (("Latin", {}, "cp1252"), ("Cyrillic", CYRILLIC, "cp1251")):
        paragraphs = paragraphs_of(Path(sys.argv[1]), letters)
        wanted = Counter(text for kind, text in paragraphs if kind == "Dialogue")
        with tempfile.TemporaryDirectory() as folder:
            write_all(paragraphs, Path(folder), legacy)
            for path in sorted(Path(folder).iterdir()):
                seconds, found = min((timed(path) for _ in range(3)), key=lambda run: run[0])
                differ = f"{(wanted - found).total()} of {wanted.total()} missed, {(found - wanted).total()} extra"
                print(f"{name:10}{path.name:18}{seconds:5.2f} s   {differ}", flush=True)
