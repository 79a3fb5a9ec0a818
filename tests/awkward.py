"""Files of awkward shapes. Each grows in proportion to `n`, and so may the time to read it."""

import io
import json
import zipfile
import zlib
from fractions import Fraction

import linecut
from linecut.media.logs import read_log
from linecut.media.luts import read_lut
from linecut.timelines.sources import read_bin
from linecut_premiere import read_request

SPEECH = "ANNA\nHello there.\n\nBEN\nGo away.\n\n"
INDENTED = f"\n{'':22}ANNA\n{'':10}Hello there.\n"
EVENT = "001  AX V C 00:00:00:00 00:00:01:00 01:00:00:00 01:00:01:00\n"
RATE = "<rate><timebase>25</timebase></rate>"
FILE = '<file id="f"><name>a.mov</name>{}</file>'


def read(path):
    if path.suffix in (".xml", ".otio", ".edl"):
        return read_bin(path), linecut.read_timeline(path, rate=Fraction(25))
    readers = {".ale": read_bin, ".csv": read_log, ".cube": read_lut, ".toml": linecut.load_style}
    return (readers | {".json": read_request}).get(path.suffix, linecut.read_script)(path)


def each(n, make, between=""):
    return between.join(map(make, range(n)))


def fdx(body):
    return f"<FinalDraft><Content>{body}</Content></FinalDraft>"


def paragraph(kind, text):
    return f'<Paragraph Type="{kind}"><Text>{text}</Text></Paragraph>'


def docx(body, styles="", method=zipfile.ZIP_DEFLATED):
    packed, names = io.BytesIO(), 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    with zipfile.ZipFile(packed, "w", method) as archive:
        archive.writestr("word/document.xml", f"<w:document {names}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/styles.xml", f"<w:styles {names}>{styles}</w:styles>")
    return packed.getvalue()


def words(text, style="s0"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def pdf(content, *, pages=1, forms=()):
    """`content` is a page's stream, already deflated. It and each of `forms` may draw form number N as `/XN Do`."""
    drawn = each(len(forms), lambda n: f"/X{n} {5 + n} 0 R ")
    resources = f"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>/XObject<<{drawn}>>>>"

    def stream(data, facts=""):
        return f"<</Filter/FlateDecode/Length {len(data)}{facts}>>stream\n".encode() + data + b"\nendstream"

    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {pages}/Kids[{'3 0 R ' * pages}]>>".encode(),
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R{resources}>>".encode(),
        stream(content),
        *(stream(zlib.compress(form.encode()), f"/Subtype/Form/BBox[0 0 612 792]{resources}") for form in forms),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def printed(rows):
    return zlib.compress(f"BT /F 12 Tf 100 700 Td 12 TL {rows} ET".encode())


def item(at=0, inside='<file id="f"/>', length=1):
    times = f"<start>{at}</start><end>{at + length}</end><in>0</in><out>{length}</out>"
    return f"<clipitem>{times}{inside}</clipitem>"


def sequence(items, *, id="top", kind="video", more=""):
    return f'<sequence id="{id}">{RATE}<media><{kind}><track>{items}</track></{kind}></media>{more}</sequence>'


def xmeml(*parts):
    return f"<xmeml>{''.join(parts)}</xmeml>"


def zoom(keys):
    values = each(len(keys), lambda n: "<keyframe><when>{}</when><value>{}</value></keyframe>".format(*keys[n]))
    parameter = f"<parameter><parameterid>scale</parameterid>{values}</parameter>"
    return f"<filter><effect><effectid>basic</effectid>{parameter}</effect></filter>"


def otio(schema, **fields):
    return {"OTIO_SCHEMA": schema, "name": "", **fields}


def otio_clip(frames=1, url="a.mov", rate=25, **fields):
    start, length = ({"OTIO_SCHEMA": "RationalTime.1", "rate": rate, "value": value} for value in (0, frames))
    used = {"OTIO_SCHEMA": "TimeRange.1", "start_time": start, "duration": length}
    return otio("Clip.1", source_range=used, media_reference=otio("ExternalReference.1", target_url=url), **fields)


def otio_track(children, kind="Video"):
    return otio("Track.1", kind=kind, children=children)


def otio_file(*tracks):
    return json.dumps(otio("Timeline.1", tracks=otio("Stack.1", children=tracks)))


def _texts():
    rows = {
        "words": "la ",
        "letters": "A",
        "spaces": " ",
        "tabs": "a\t",
        "stars": "*a ",
        "brackets": "(",
        "digits": "1",
    }
    rows |= {"notes": "[[", "marks": "\u0301\u0316", "hashes": "#a", "dots": "A.", "asides": "(a) ", "cells": "A   "}
    for suffix in ("txt", "fountain"):
        for name, piece in rows.items():
            yield f"row-of-{name}.{suffix}", lambda n, piece=piece: f"{SPEECH}A{piece * 20 * n}a\nb\n\n{SPEECH}"
        yield f"speeches.{suffix}", lambda n: SPEECH * (n // 2)
        yield f"blank-rows.{suffix}", lambda n: SPEECH + " \n" * 10 * n + SPEECH
        yield f"one-speech.{suffix}", lambda n: SPEECH + "ANNA\n" + "And on.\n" * n
        yield f"only-cues.{suffix}", lambda n: SPEECH + "ANNA\n" * n
        yield f"silences.{suffix}", lambda n: SPEECH + "ANNA\n...\n\n" * n
        yield f"headings.{suffix}", lambda n: SPEECH + "INT. ROOM - DAY\n" * n
        yield f"cast.{suffix}", lambda n: each(n, lambda k: f"MAN {k}\nHello.\n\n")
        yield f"long-cue.{suffix}", lambda n: f"@{'A ' * 5 * n}\nHi.\n" + "(MORE)\n" * n + "\n" + SPEECH
        yield f"long-heading.{suffix}", lambda n: f".{'A ' * 5 * n}\n\n" + SPEECH * (n // 2) + ".B\n\n" + SPEECH
    yield "indented.txt", lambda n: INDENTED * n
    yield "wrapped-heading.txt", lambda n: INDENTED * 3 + f"\nINT. {'A' * 50}\n" + f"{'B' * 50}\n" * n
    yield "shots.txt", lambda n: each(n // 4, lambda k: 2 * f"\n{'':22}MAN {k}\n{'':10}Hi.\n" + "\nA DOG'S POV\n")
    yield "play.txt", lambda n: "ANNA: Hello there.\nBEN: Go away.\n" * (n // 2)
    yield "play-cast.txt", lambda n: each(n // 2, lambda k: f"MAN {k}: Hello.\nMan sits down.\n")
    yield "play-acts.md", lambda n: f"ACT {'I ' * 9 * n}\n===\n\n" + "SCENE 1\n\nANNA: Hi.\nANNA: Ho.\n\n" * (n // 4)


SHAPES = {
    **dict(_texts()),
    "speeches.fdx": lambda n: fdx((paragraph("Character", "A") + paragraph("Dialogue", "Hi.")) * n),
    "breaks.fdx": lambda n: fdx(
        paragraph("Character", "A " * n) + (paragraph("Dialogue", "(MORE)") + paragraph("Character", "B")) * n
    ),
    "attributes.fdx": lambda n: fdx("<a " + each(10 * n, lambda k: f'a{k}="" ') + "/>"),
    "defaults.fdx": lambda n: f'<!DOCTYPE a [<!ATTLIST Paragraph Type CDATA "{"a" * n}">]>' + fdx("<Paragraph/>" * n),
    "paragraphs.docx": lambda n: docx(words("ANNA: Hello.") * n),
    "runs.docx": lambda n: docx(f"<w:p>{'<w:r><w:t>a</w:t></w:r>' * 5 * n}</w:p>"),
    "style-chain.docx": lambda n: docx(
        each(n // 4, lambda k: words("ANNA: Hello.", f"s{k}")),
        each(n // 4, lambda k: f'<w:style w:styleId="s{k}"><w:basedOn w:val="s{k + 1}"/></w:style>'),
    ),
    "wide-style.docx": lambda n: docx(words("ANNA: Hello.") * n, f'<w:style w:styleId="s0">{"<a/>" * 5 * n}</w:style>'),
    "style-name.docx": lambda n: docx(
        words("ANNA: Hello.") * n, f'<w:style w:styleId="s0"><w:name w:val="{"a" * n}"/></w:style>'
    ),
    "pages.pdf": lambda n: pdf(printed("(ANNA: Hello there.)' (BEN: Go away.)' " * 20), pages=n // 40),
    "clips.xml": lambda n: xmeml(FILE.format(""), sequence(each(n, item))),
    "clips-backwards.xml": lambda n: xmeml(FILE.format(""), sequence(each(n, lambda k: item(n - k)))),
    "tracks.xml": lambda n: xmeml(FILE.format(""), sequence(each(n // 20, item, "</track><track>"))),
    "wide-file.xml": lambda n: xmeml(FILE.format("<a/>" * n), sequence(each(n, item))),
    "wide-sequence.xml": lambda n: xmeml(FILE.format(""), sequence(each(n, item), more="<a/>" * 5 * n)),
    "titles.xml": lambda n: xmeml(FILE.format("<mediaSource/>" * n), sequence(each(n, item))),
    "nests.xml": lambda n: xmeml(
        FILE.format(""),
        sequence(item(0, "<marker><in>0</in></marker>" * n + '<file id="f"/>'), id="inner"),
        sequence(each(n, lambda k: item(k, '<sequence id="inner"/>'))),
    ),
    "keys.xml": lambda n: xmeml(
        sequence(item(0, FILE.format("") + zoom([(k, 100 + k % 2) for k in range(n)]), length=n))
    ),
    "cut-up.xml": lambda n: xmeml(
        sequence(
            item(0, FILE.format("") + zoom([(k, 100 + k % 2) for k in range(n)]), length=n)
            + each(n // 2, lambda k: item(2 * k))
        )
    ),
    "masters.xml": lambda n: xmeml(each(n, lambda k: f"<clip>{FILE.format(f'<pathurl>{k}.mov</pathurl>')}</clip>")),
    "merged.xml": lambda n: xmeml(
        "<clip><media><audio><track>",
        each(n, lambda k: item(0, FILE.format(f"<pathurl>{k}.wav</pathurl>"))),
        "</track></audio></media></clip>",
    ),
    "long-path.xml": lambda n: xmeml(FILE.format(f"<pathurl>{'a/' * n}</pathurl>"), sequence(each(n, item))),
    "clips.otio": lambda n: otio_file(otio_track([otio_clip()] * n)),
    "rates.otio": lambda n: otio_file(otio_track([otio_clip(rate=25.3 + k / 997) for k in range(n)])),
    "files.otio": lambda n: otio_file(otio_track([otio_clip(url=f"{k}/a.mov") for k in range(n)])),
    "tracks.otio": lambda n: otio_file(*[otio_track([otio_clip()])] * (n // 20)),
    "events.edl": lambda n: EVENT * n,
    "comments.edl": lambda n: EVENT + "* LOC: 01:00:00:00 RED a\n" * n,
    "channels.edl": lambda n: EVENT + "AUD 3 4\n" * n,
    "spaces.edl": lambda n: EVENT + "*" + " " * 20 * n + "a",
    "rows.ale": lambda n: "Heading\nFPS\t25\nColumn\nName\tScene\nData\n" + "a.mov\t1\n" * n,
    "columns.ale": lambda n: "Column\nName" + "\ta" * n + "\nData\n" + "a.mov\n" * n,
    "rows.csv": lambda n: "File,Scene,Take\n" + "a.mov,1,2\n" * n,
    "cells.csv": lambda n: "File,Scene,Take\n" + "a," * 20 * n,
    "blank-rows.cube": lambda n: "\n" * 10 * n + "TITLE a\nLUT_1D_SIZE 2\n0 0 0\n1 1 1\n",
    "rows.cube": lambda n: f"LUT_1D_SIZE {4 * n}\n" + "0.5 0.5 0.5\n" * 4 * n,
    "dotted.toml": lambda n: "a." * 2 * n + "a = 1",
    "idioms.toml": lambda n: f"version = 1\n[idioms]\nstart-wide = [{'1,' * n}]",
    "clips.json": lambda n: json.dumps(
        {"version": 1, "id": "", "clips": [{"id": "", "name": "", "path": f"{k}.mov"} for k in range(n)]}
    ),
}


def write(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name
