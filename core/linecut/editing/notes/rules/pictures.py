"""Notes on cuts, shots and framing."""

import re

from linecut.editing import operations as op
from linecut.editing.names import plain
from linecut.editing.notes.references import NotUnderstoodError, References, names_lines
from linecut.editing.notes.rules.parts import (
    CUTAWAY,
    ONWARD,
    WHERE,
    character_of,
    line_of,
    lines_of,
    signed_frames_of,
    source_in,
)
from linecut.editing.notes.templates import SIZES, Parts, Rules
from linecut.editing.operation import Operation
from linecut.errors import LinecutError
from linecut.timecode import SECOND

RULES = Rules()


@RULES.add("(?:move|roll|drag|nudge) the cut (?:at {timecode}|(?:to|into|before) {line})(?: by)? {time} WAY")
def _roll(references: References, parts: Parts) -> Operation:
    edit, line = references.cut.edit, line_of(references, parts)
    starts = [each.record_in for each in edit.lines if each.line.number == line]
    if line is not None and not starts:
        raise LinecutError(f"There is no line {line} in this cut.")
    near = starts[0] if starts else references.frame(parts["timecode"])
    cut = min(
        (each.record_in for each in edit.picture if each.enabled and each.record_in),
        key=lambda at: abs(at - near),
        default=near,
    )
    cut = cut if abs(cut - near) <= CUTAWAY * edit.format.rate else near
    return op.Roll(cut, cut + signed_frames_of(references, parts))


@RULES.add("DROP SHOT (?:at {timecode}|on {quote}(?: in {line})?)")
def _remove_shot(references: References, parts: Parts) -> Operation:
    return op.RemoveShot(_frame(references, parts))


@RULES.add("(?:move|slide) SHOT (?:at {timecode}|on {quote}(?: in {line})?)(?: by)? {time} WAY")
def _move_shot(references: References, parts: Parts) -> Operation:
    return op.MoveShot(_frame(references, parts), signed_frames_of(references, parts))


@RULES.add("(?:replace|swap|change) SHOT (?:at {timecode}|on {quote}(?: in {line})?) (?:with|for|to) {name}")
def _replace_shot(references: References, parts: Parts) -> Operation:
    return op.ReplaceShot(_frame(references, parts), source_in(references, parts["name"]))


def _frame(references: References, parts: Parts) -> int:
    if "timecode" in parts:
        return references.frame(parts["timecode"])
    line, (first, _) = references.words(parts["quote"], line_of(references, parts), first=True)
    edit = references.cut.edit
    words = [
        word for each in edit.lines if each.line.number == line for word in each.words if (word.written or 0) >= first
    ]
    if not words:
        raise LinecutError(f"“{references.text(parts['quote'])}” is not heard in this cut.")
    return round((words[0].start + words[0].end) / 2 / SECOND * edit.format.rate)


_FRAMING = r"(?:(?:the|a|an) |{name}'s )?{size}(?: (?:of|on) {name2})?"


@RULES.add(
    f"(?:start|open|begin|(?P<end>end|finish|close|go out))(?: the scene| it)?(?: (?:on|with|in))? {_FRAMING}"
    "(?:,? (?:rather than|instead of|not) (?:on )?(?:the|a) {size2})?",
    f"(?:make )?(?:the )?(?:first|opening|(?P<end>last|final)) shot(?: should be| is|:)? {_FRAMING}",
    f"(?:(?:go to|cut to|use|go|play|(?P<held>STAY (?:on|in)|stay)) )?{_FRAMING}(?: {ONWARD}| DURING {{lines}})",
    f"(?:play |do |put |make )?{{lines}}:?(?: (?:in|on|as|from))? {_FRAMING}",
)
def _frame_as(references: References, parts: Parts) -> Operation:
    if "lines" in parts and any(plain(take.name) == plain(parts["size"]) for take in references.scene.takes):
        raise NotUnderstoodError(parts["size"])  # a take is called that, which a later rule reads
    size = next(size for pattern, size in SIZES.items() if re.fullmatch(pattern, parts["size"]))
    named = {"name": parts["name2"]} if "name2" in parts else parts
    ends = (references.edge(end="end" in parts),)
    lines = lines_of(references, parts) if parts.keys() & {"line", "lines"} else ends
    who = character_of(references, named)
    if who and size and "held" in parts:
        return op.StayOn(who, lines, size)
    return op.Reframe(lines, who, size=size or None, together=not size)


_CLOSER = r"(?:closer|tighter|punch in|push in|(?P<wider>wider|looser|pull back|further out))"


@RULES.add(
    f"(?:(?:go|get|be|come|move|play it|use|cut) (?:in |to )?)?(?:a (?:bit |little |size )?)?{_CLOSER}(?: shots?)?"
    f"(?: (?:on|to|of) {{name}})?{WHERE}",
    f"(?:(?P<start>start|open)|(?P<end>end|finish)) {_CLOSER}(?: on {{name}})?",
    f"(?:play |make )?{{lines}}:? {_CLOSER}(?: on {{name}})?",
    f"{ONWARD},? (?:go |get )?{_CLOSER}(?: (?:on|to) {{name}})?",
)
def _closer(references: References, parts: Parts) -> Operation:
    if not parts.keys() & {"line", "lines"} and names_lines(parts.get("name", "")):
        parts = {**{key: found for key, found in parts.items() if key != "name"}, "lines": parts["name"]}
    lines = lines_of(references, parts)
    lines = (references.edge(end="end" in parts),) if parts.keys() & {"start", "end"} else lines
    return op.Reframe(lines, character_of(references, parts), -1 if "wider" in parts else 1)
