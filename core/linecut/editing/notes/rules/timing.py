"""Notes on the cut's length, its pauses and its sync."""

from linecut.editing import operations as op
from linecut.editing.notes.references import NotUnderstoodError, References, seconds
from linecut.editing.notes.rules.parts import WHERE, frames_of, line_of, lines_of, signed_frames_of
from linecut.editing.notes.templates import Parts, Rules
from linecut.editing.operation import Operation
from linecut.errors import LinecutError

OVERLAP = 0.2  # seconds, where a note gives none

RULES = Rules()


@RULES.add(
    "(?:(?:get|bring|make|keep|cut|trim|tighten|shorten|fit) )?(?:SCENE |run(?:ning)? ?time )?"
    "(?:(?:must|should|has to|needs to) (?:be|run|come) )?(?:in |down )?(?:to )?UNDER {length}(?: long| total)?",
    "(?:get|bring|trim|tighten|shorten|fit|cut(?! to \\d+$))(?: SCENE)?(?: down)? (?:to|into|in) {length}",
    "(?:make SCENE|SCENE (?:must|should|has to|needs to) be) {length}(?: long| or less)?",
    "(?:target(?: length)?|length|max(?:imum)? length):? {length}",
    "{length} (?:or less|or under|max|at most|tops)",
)
def _fit(references: References, parts: Parts) -> Operation:
    return op.Fit(seconds(parts["length"], float(references.cut.edit.format.rate)))


@RULES.add(
    "(?:take|cut|trim|shave|lose) {time} (?:off|out of|from) SCENE",
    "(?:make SCENE )?{time} shorter",
    "(?:shorten|tighten|trim) SCENE by {time}",
)
def _shorter(references: References, parts: Parts) -> Operation:
    return op.Fit(
        float((references.cut.edit.length + 1 - frames_of(references, parts)) / references.cut.edit.format.rate)
    )


@RULES.add(
    "overlap {line}(?: (?:with|over|on|onto) (?:PREVIOUS|(?P<after>the next (?:line|one))))?"
    "(?:(?: by| for)? {time}| slightly)?",
    "(?:add )?(?:an? )?(?:{time} )?overlap (?:to|on|into|at) {line}",
    "overlap {line}(?: and | with | over | onto |-){line2}(?: by {time})?",
    "(?:have |let |make )?{line} (?:should )?overlaps?(?: {line2}| PREVIOUS)?(?: by {time})?",
)
def _overlap(references: References, parts: Parts) -> Operation:
    lines, order = [references.line(parts[key]) for key in ("line", "line2") if key in parts], references.order
    if lines[1:] and not any({*lines} == {*order[at : at + 2]} for at in range(len(order))):
        raise LinecutError(f"Lines {lines[0]} and {lines[1]} do not follow each other, so they cannot overlap.")
    later = max(lines, key=order.index) if lines[1:] else _following(references, parts)
    return op.Pause(later, -frames_of(references, parts, OVERLAP))


@RULES.add(
    "(?:bring|start|move|shift|nudge|play) {line}(?: in)?(?: by)? {time} WAY",
    "{line} {time} WAY",
    "delay {line}(?: by)? {time}",
)
def _retime(references: References, parts: Parts) -> Operation:
    return op.Hold(references.line(parts["line"]), signed_frames_of(references, parts), after=False)


_SIDE = r"(?:(?P<before>before|ahead of)|after|on|at the end of|following) {line}"
_END = r"(?:at|on|to|from|off) the (?:(?P<before>start|beginning|head|top)|end|tail|last shot)"
_MORE = r"(?:longer|more|extra|(?P<less>less|shorter))"
_HOW_LONG = rf"(?: for| by)?(?: an extra| another)?(?: {{time}})?(?: {_MORE})?"


@RULES.add(
    *(
        template.replace("PLACE", place)
        for place in (_SIDE, _END)
        for template in (
            f"(?:hold|wait|pause|linger|stay)(?: it| on| the shot)?{_HOW_LONG} PLACE",
            f"PLACE,? (?:hold|wait|pause|linger|add){_HOW_LONG}",
            f"(?:hold|wait|linger)(?: {_MORE})? PLACE(?: for| by)? {{time}}(?: longer| more)?",
            "(?:add|give it|leave|put in|insert)(?: an extra| another| an?)? {time}(?: more)?"
            "(?: (?:of )?(?:PAUSE|hold))? PLACE",
            "(?:add |put in )?(?:a )?(?:longer |bigger |more |(?P<less>shorter |less ))?(?:pause|air|beat) PLACE",
            "(?P<less>trim|take|cut|remove|lose|shave) {time}(?: off| out)? PLACE",
            "(?:(?P<less>shorten)|lengthen|extend) (?:PAUSE|the hold) PLACE(?: by {time})?",
            f"{{time}} {_MORE} PLACE",
        )
    ),
    "(?:hold|extend|lengthen|(?P<less>trim|shorten)) the (?:(?P<before>head|start|opening)|tail|end|ending|last shot)"
    "(?: for| by)?(?: {time})?(?: longer| more)?",
    f"(?:hold(?: on)?|extend) (?:the (?:end|tail) of )?{{line}}(?= ){_HOW_LONG}",
    "let {line} (?:breathe|land)",
)
def _hold(references: References, parts: Parts) -> Operation:
    line = line_of(references, parts) or references.order[0 if "before" in parts else -1]
    return op.Hold(line, signed_frames_of(references, parts), "before" not in parts)


@RULES.add(
    "(?:set |make )?PAUSE (?:before|(?P<after>after)) {line}(?: to| is| for|:)? {time}",
    "(?:a )?{time} (?:pause|gap) (?:before|(?P<after>after)) {line}",
    "(?:no (?:pause|gap)|DROP PAUSE) (?:before|(?P<after>after)) {line}",
)
def _pause(references: References, parts: Parts) -> Operation:
    return op.Pause(_following(references, parts), frames_of(references, parts, 0))


def _following(references: References, parts: Parts) -> int:
    line, order = references.line(parts["line"]), references.order
    if "after" in parts and line == order[-1]:
        raise LinecutError(f"Line {line} is the last: say `hold 1 s longer at the end`, or `1 s shorter`.")
    return order[order.index(line) + 1] if "after" in parts and line in order else line


@RULES.add("(?:tighten|close)(?: up)?(?: PAUSE)? (?:before|(?P<after>after)) {line}")
def _tighten_one(references: References, parts: Parts) -> Operation:
    return op.Tighten((_following(references, parts),))


@RULES.add(
    "(?:tighten|pace up|pull up|speed up)(?: up)?(?: {lines}| it| it up| the scene| everything| the pauses)?"
    "(?: by {time})?",
    "(?:faster|quicker|pick up the pace)" + WHERE,
)
def _tighten(references: References, parts: Parts) -> Operation:
    lines = lines_of(references, parts)
    if "time" not in parts:
        return op.Tighten(lines)
    if lines[1:]:
        raise NotUnderstoodError(parts["time"])
    return op.Hold(lines[0], -frames_of(references, parts), after=False)


@RULES.add(
    "(?:slip|nudge|move|shift) (?:SOUND OF )?{line}(?:'s sound| sound)?(?: by)? {time} WAY",
    r"slip (?:SOUND OF )?{line}(?:'s sound| sound)?(?: by)? (?:\+|(?P<less>-))?{time}",
)
def _slip(references: References, parts: Parts) -> Operation:
    return op.Slip(references.line(parts["line"]), signed_frames_of(references, parts))
