"""Each kind of note: the ways of saying it, and the operation that it is."""

import re

from linecut.editing import operations as op
from linecut.editing.coverage import inserts_of
from linecut.editing.names import camera_named, cameras_named, character_named, listed, plain
from linecut.editing.notes.references import (
    BEAT,
    QUOTE,
    TIMECODE,
    NotUnderstoodError,
    References,
    names_lines,
    seconds,
)
from linecut.editing.notes.templates import SIZES, Parts, Rules
from linecut.editing.operation import Operation
from linecut.errors import LinecutError
from linecut.timecode import SECOND

OVERLAP, CUTAWAY = 0.2, 2.0  # seconds, where a note gives none

RULES = Rules()

_AROUND_A_TAKE = (
    r"^(?:the )?(?:(?:clip|file|insert|shot|reading|version|one|take(?= from| in)) (?:of |from |in )?)?"
    r"|(?:'s)?(?: (?:insert|shot|take|reading|version))?,?$"
)
_LIKE_A_TAKE = re.compile(r"(?:[^ ]+ )?(?:take )\d+|[^ ]+")


def _take(references: References, typed: str) -> str:
    name = references.text(re.sub(_AROUND_A_TAKE, "", typed))
    takes, (stem, mark, repeat) = references.scene.takes, name.partition("#")
    if not cameras_named(takes, stem) and cameras_named(takes, shorter := stem.removeprefix("take ")):
        stem = shorter
    if not cameras_named(takes, stem) and not _LIKE_A_TAKE.fullmatch(stem):
        raise NotUnderstoodError(typed)
    camera_named(takes, stem)
    return stem + mark + repeat


def _who(references: References, typed: str) -> str | None:
    name = re.sub(
        r"^(?:the |a )?(?:(?:reaction|shot) (?:of|from) )?|(?:'s)?(?: (?:reaction|face|single|shot|listening))?$",
        "",
        typed,
    )
    return character_named(references.scene, references.text(typed)) or character_named(
        references.scene, references.text(name)
    )


def _source(references: References, typed: str) -> str:
    if typed in ("the insert", "an insert", "the cutaway") and len(inserts := inserts_of(references.scene)) == 1:
        return inserts[0].name
    if who := _who(references, typed):
        return who
    if typed.isalpha() and not cameras_named(references.scene.takes, typed):
        raise LinecutError(f"'{typed}' is no character or take. Name {listed(references.scene.characters, 'or')}.")
    return _take(references, typed)


def _character(references: References, parts: Parts) -> str | None:
    if "name" in parts and not (who := _who(references, parts["name"])):
        if " " in parts["name"] or any(map(str.isdigit, parts["name"])):
            raise NotUnderstoodError(parts["name"])
        return references.text(parts["name"])
    return who if "name" in parts else None


def _line(references: References, parts: Parts) -> int | None:
    return references.line(parts["line"]) if "line" in parts else None


def _range(references: References, parts: Parts) -> tuple[int, ...]:
    """Give the lines that a note names: some, from one on, or else all."""
    if "next" in parts:
        return tuple(references.span(references.line(parts["line2"]))[1:])
    if "line" in parts:
        return tuple(references.span(references.line(parts["line"])))
    return references.lines(parts["lines"]) if "lines" in parts else tuple(references.order)


def _frames(references: References, parts: Parts, usual: float = BEAT) -> int:
    return references.frames(parts.get("time", f"{usual} s"))


def _signed_frames(references: References, parts: Parts) -> int:
    return _frames(references, parts) * (-1 if "less" in parts else 1)


_ONWARD = r"(?:from|starting (?:at|from|on|with)|as of) {line}(?: on| onwards?| to the end)?"
_WHERE = rf"(?:,? {_ONWARD}|,? DURING {{lines}}|,? (?P<next>after) {{line2}}| throughout| for the whole scene)?"


@RULES.add(
    "(?:DROP|trim) WORDS?{quote} (?:from|in|out of|of|at) {line}",
    "(?:in |from )?{line}[:,]? DROP {quote}",
    "(?:take|cut|leave) {quote} out(?: of {line})?",
    "(?:lift|lift out|strike|strike out|trim) {quote}",
    "DROP WORDS{quote}",
    "(?:lift|strike|remove) WORDS?{words} (?:from|in|out of) {line}",
)
def _lift(references: References, parts: Parts) -> Operation:
    if re.search(rf"{QUOTE}|\b(?:pause|gap|frames?|seconds?)\b|\d ?s$", parts.get("words", "")):
        raise NotUnderstoodError(parts["words"])
    return op.Lift(*references.words(parts.get("quote") or parts["words"], _line(references, parts)))


@RULES.add("(?:cut|cut out|lose|remove|delete|take out|get rid of) {quote}")
def _lift_or_drop(references: References, parts: Parts) -> Operation:
    """Words that open a line stand for the line. Any others stand for themselves."""
    line, (first, _) = references.words(parts["quote"], None, whole_line=True)
    return op.Lift(*references.words(parts["quote"], line)) if first else op.Drop((line,))


@RULES.add(
    "DROP {lines}(?: (?:from|out of) SCENE)?",
    "{lines}[:,]? (?:DROP|out)(?: it)?",
    "(?:take|cut|leave) {lines} out",
    "{lines} (?:goes|go|can go|is out|are out)",
    "(?:we )?don't need {lines}",
)
def _drop(references: References, parts: Parts) -> Operation:
    return op.Drop(references.lines(parts["lines"]))


@RULES.add(
    "(?:restore|unlift|put back|bring back) (?:the words|{quote}) (?:in|to|of) {line}",
    "put {quote} back (?:in|into) {line}",
    "unlift (?:{quote}|{line})",
)
def _unlift(references: References, parts: Parts) -> Operation:
    line = _line(references, parts)
    return op.Unlift(*references.words(parts["quote"], line)) if "quote" in parts else op.Unlift(line or 0)


@RULES.add(
    "(?:restore|reinstate|put back|bring back|undrop|add back) {lines}", "(?:put|bring|add) {lines} back(?: in)?"
)
def _restore(references: References, parts: Parts) -> Operation:
    lines = references.lines(parts["lines"])
    lifted = [each.line.number for each in references.cut.edit.lines if each.lifted and (each.line.number,) == lines]
    if lifted and re.fullmatch(QUOTE, parts["lines"]):
        return op.Unlift(*references.words(parts["lines"], lifted[0]))
    return op.Unlift(lifted[0]) if lifted else op.Restore(lines)


@RULES.add(
    "SWAP {line}(?: and | with | for |, ?| ?& ?|-){line2}(?: around| round| over)?",
    "SWAP {lines}",
)
def _swap(references: References, parts: Parts) -> Operation:
    if "lines" not in parts:
        return op.Swap(references.line(parts["line"]), references.line(parts["line2"]))
    if len(lines := references.lines(parts["lines"])) != 2:
        raise LinecutError("Name two lines to swap.")
    return op.Swap(*lines)


@RULES.add(
    "(?:move|put|play) {lines} (?:to |so it comes )?(?:(?P<after>after)|before|ahead of) {line}",
    "{lines} (?:should )?(?:comes? |go(?:es)? )?(?:(?P<after>after)|before|ahead of) {line}",
    "(?:move|put|play) {lines} (?:first|(?:to|at) the (?:top|start|beginning)|(?P<after>last|(?:to|at) the end))",
)
def _move(references: References, parts: Parts) -> Operation:
    lines = references.lines(parts["lines"])
    others = [each for each in references.order if each not in lines] or references.order
    if (line := _line(references, parts)) is None:
        return op.Move(lines, others[-1] if "after" in parts else None)
    if "after" in parts or line not in others:
        return op.Move(lines, line)
    return op.Move(lines, others[others.index(line) - 1] if line != others[0] else None)


@RULES.add("(?P<un>un)?lock {lines}")
def _lock(references: References, parts: Parts) -> Operation:
    return op.Lock(references.lines(parts["lines"]), "un" not in parts)


@RULES.add("(?:release|reset|free) {lines}")
def _release(references: References, parts: Parts) -> Operation:
    return op.Release(references.lines(parts["lines"]))


@RULES.add(
    "(?:re-?cut|cut again)(?: {lines}| the scene| the whole scene| it| everything| all)?"
    "(?: (?:in|as|with|by|using) (?:the )?(?:style )?{name}(?: style)?)?",
    "cut (?:{lines}|the scene|it) again(?: (?:in|as|with) (?:the )?(?:style )?{name}(?: style)?)?",
)
def _recut(references: References, parts: Parts) -> Operation:
    style = references.text(parts["name"]) if "name" in parts else None
    return op.Recut(style, references.lines(parts["lines"]) if "lines" in parts else None)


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
        float((references.cut.edit.length + 1 - _frames(references, parts)) / references.cut.edit.format.rate)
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
    return op.Pause(later, -_frames(references, parts, OVERLAP))


@RULES.add(
    "(?:bring|start|move|shift|nudge|play) {line}(?: in)?(?: by)? {time} WAY",
    "{line} {time} WAY",
    "delay {line}(?: by)? {time}",
)
def _retime(references: References, parts: Parts) -> Operation:
    return op.Hold(references.line(parts["line"]), _signed_frames(references, parts), after=False)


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
    line = _line(references, parts) or references.order[0 if "before" in parts else -1]
    return op.Hold(line, _signed_frames(references, parts), "before" not in parts)


@RULES.add(
    "(?:set |make )?PAUSE (?:before|(?P<after>after)) {line}(?: to| is| for|:)? {time}",
    "(?:a )?{time} (?:pause|gap) (?:before|(?P<after>after)) {line}",
    "(?:no (?:pause|gap)|DROP PAUSE) (?:before|(?P<after>after)) {line}",
)
def _pause(references: References, parts: Parts) -> Operation:
    return op.Pause(_following(references, parts), _frames(references, parts, 0))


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
    "(?:faster|quicker|pick up the pace)" + _WHERE,
)
def _tighten(references: References, parts: Parts) -> Operation:
    lines = _range(references, parts)
    if "time" not in parts:
        return op.Tighten(lines)
    if lines[1:]:
        raise NotUnderstoodError(parts["time"])
    return op.Hold(lines[0], -_frames(references, parts), after=False)


@RULES.add(
    "(?:slip|nudge|move|shift) (?:SOUND OF )?{line}(?:'s sound| sound)?(?: by)? {time} WAY",
    r"slip (?:SOUND OF )?{line}(?:'s sound| sound)?(?: by)? (?:\+|(?P<less>-))?{time}",
)
def _slip(references: References, parts: Parts) -> Operation:
    return op.Slip(references.line(parts["line"]), _signed_frames(references, parts))


@RULES.add("(?:move|roll|drag|nudge) the cut (?:at {timecode}|(?:to|into|before) {line})(?: by)? {time} WAY")
def _roll(references: References, parts: Parts) -> Operation:
    edit, line = references.cut.edit, _line(references, parts)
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
    return op.Roll(cut, cut + _signed_frames(references, parts))


@RULES.add("DROP SHOT (?:at {timecode}|on {quote}(?: in {line})?)")
def _remove_shot(references: References, parts: Parts) -> Operation:
    return op.RemoveShot(_frame(references, parts))


@RULES.add("(?:move|slide) SHOT (?:at {timecode}|on {quote}(?: in {line})?)(?: by)? {time} WAY")
def _move_shot(references: References, parts: Parts) -> Operation:
    return op.MoveShot(_frame(references, parts), _signed_frames(references, parts))


@RULES.add("(?:replace|swap|change) SHOT (?:at {timecode}|on {quote}(?: in {line})?) (?:with|for|to) {name}")
def _replace_shot(references: References, parts: Parts) -> Operation:
    return op.ReplaceShot(_frame(references, parts), _source(references, parts["name"]))


def _frame(references: References, parts: Parts) -> int:
    if "timecode" in parts:
        return references.frame(parts["timecode"])
    line, (first, _) = references.words(parts["quote"], _line(references, parts), first=True)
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
    f"(?:(?:go to|cut to|use|go|play|(?P<held>STAY (?:on|in)|stay)) )?{_FRAMING}(?: {_ONWARD}| DURING {{lines}})",
    f"(?:play |do |put |make )?{{lines}}:?(?: (?:in|on|as|from))? {_FRAMING}",
)
def _frame_as(references: References, parts: Parts) -> Operation:
    if "lines" in parts and any(plain(take.name) == plain(parts["size"]) for take in references.scene.takes):
        raise NotUnderstoodError(parts["size"])  # a take is called that, which a later rule reads
    size = next(size for pattern, size in SIZES.items() if re.fullmatch(pattern, parts["size"]))
    named = {"name": parts["name2"]} if "name2" in parts else parts
    ends = (references.edge(end="end" in parts),)
    lines = _range(references, parts) if parts.keys() & {"line", "lines"} else ends
    who = _character(references, named)
    if who and size and "held" in parts:
        return op.StayOn(who, lines, size)
    return op.Reframe(lines, who, size=size or None, together=not size)


_CLOSER = r"(?:closer|tighter|punch in|push in|(?P<wider>wider|looser|pull back|further out))"


@RULES.add(
    f"(?:(?:go|get|be|come|move|play it|use|cut) (?:in |to )?)?(?:a (?:bit |little |size )?)?{_CLOSER}(?: shots?)?"
    f"(?: (?:on|to|of) {{name}})?{_WHERE}",
    f"(?:(?P<start>start|open)|(?P<end>end|finish)) {_CLOSER}(?: on {{name}})?",
    f"(?:play |make )?{{lines}}:? {_CLOSER}(?: on {{name}})?",
    f"{_ONWARD},? (?:go |get )?{_CLOSER}(?: (?:on|to) {{name}})?",
)
def _closer(references: References, parts: Parts) -> Operation:
    if not parts.keys() & {"line", "lines"} and names_lines(parts.get("name", "")):
        parts = {**{key: found for key, found in parts.items() if key != "name"}, "lines": parts["name"]}
    lines = _range(references, parts)
    lines = (references.edge(end="end" in parts),) if parts.keys() & {"start", "end"} else lines
    return op.Reframe(lines, _character(references, parts), -1 if "wider" in parts else 1)


@RULES.add(
    *(
        f"(?:keep the picture,? (?:but|and) )?{template}(?:,?(?: and| but)? keep(?:ing)? the picture)?"
        for template in (
            "(?:use |take |get |cheat )?SOUND OF {line} FROM {name}",
            "(?:use |take |get )?{line}(?:'s|:)? SOUND FROM {name}",
            "(?:use |take )?SOUND (?:from|of) {name} OF {line}",
            "(?:use |take )?{name} (?:sound|audio) OF {line}",
            "(?:replace|change|swap) SOUND OF {line} (?:with|to|for) {name}",
            "(?:hear|dub) {line} FROM {name}",
        )
    )
)
def _sound(references: References, parts: Parts) -> Operation:
    return op.UseSound(references.line(parts["line"]), _take(references, parts["name"]))


@RULES.add(
    "(?:use |take |get )?PICTURE OF {line} FROM {name}",
    "(?:use |take |get )?{line}(?:'s|:)? PICTURE FROM {name}",
    "(?:use |take )?PICTURE (?:from|of) {name} OF {line}",
)
def _picture(references: References, parts: Parts) -> Operation:
    return op.UsePicture(references.line(parts["line"]), _take(references, parts["name"]))


@RULES.add(
    "split {line} (?:at|on|before) {quote},?(?: and)? "
    "(?:use|go to|change to|switch to|take the rest from|to|with) {name}",
    "{line} from {name} (?:from|after|starting (?:at|on|from)) {quote}(?: on)?",
    "(?:change|switch) to {name} (?:at|on|from) {quote}(?: in {line})?",
    "(?:take |use )?(?:the words )?{quote} (?P<only>in|of) {line} from {name}",
)
def _split(references: References, parts: Parts) -> Operation:
    line, words = references.words(parts["quote"], _line(references, parts))
    count = next(len(each.words) for each in references.cut.all_lines if each.number == line)
    return op.Use(line, _take(references, parts["name"]), words if "only" in parts else (words[0], count))


@RULES.add(
    f"STAY (?:on|with) {{name}},?(?: {_ONWARD}|(?: DURING)? {{lines}})",
    "(?:show|cut to|go to) {name} (?:for|during|through|throughout) {lines}",
    "(?:play|keep|hold) {lines} on {name}",
    "(?:keep|hold) {name}(?: on screen| in shot)? DURING {lines}",
    "(?:don't|do not) (?:cut away from|leave) {name} DURING {lines}",
    "{lines}:? (?:on|stay on) {name}",
)
def _stay(references: References, parts: Parts) -> Operation:
    return op.StayOn(_source(references, parts["name"]), _range(references, parts))


@RULES.add("(?:start|open|begin|(?P<end>end|finish|close|go out))(?: the scene| it)? (?:on|with) {name}")
def _open_on(references: References, parts: Parts) -> Operation:
    return op.StayOn(_source(references, parts["name"]), (references.edge(end="end" in parts),))


_WORD = r"(?:in {line3},? )?AT (?:WORDS?{quote}(?: (?:in|of) {line})?|{line2})"


@RULES.add(
    f"CUTTO {{name}} {_WORD}(?:(?:,? for|,) {{time}}(?: in {{line4}})?)?",
    f"CUTTO {{name}} for {{time}} {_WORD}",
    f"{_WORD},? CUTTO {{name}}(?: for {{time}})?",
    f"CUTTO {{time}} of {{name}} {_WORD}",
    "CUTTO {name} on (?:the word )?{words}(?: in {line})?(?: for {time})?",
)
def _cut_to(references: References, parts: Parts) -> Operation:
    source, frames = _source(references, parts["name"]), _frames(references, parts, CUTAWAY)
    if "line2" not in parts:
        typed = parts.get("quote") or parts["words"]
        named = next((references.line(parts[key]) for key in ("line", "line3", "line4") if key in parts), None)
        line, at = references.words(typed, named, first=True)
        elsewhere = () if named else tuple(each for each in references.lines_with(typed) if each != line)
        return op.CutTo(source, line, at[0], frames, elsewhere)
    line, edit = references.line(parts["line2"]), references.cut.edit
    timecode = re.search(TIMECODE, parts["line2"])
    moment = references.frame(timecode[0]) / float(edit.format.rate) * SECOND if timecode else 0.0
    words = [word for each in edit.lines if each.line.number == line for word in each.words if word.written is not None]
    nearest = min(words, key=lambda word: abs(word.start - moment), default=None)
    return op.CutTo(source, line, (nearest and nearest.written) or 0, frames)


@RULES.add(
    "(?:use |take |play |get )?{lines}(?: should(?: be| come)?)?(?: from |: | = ?|=|,? use |,? (?=take )){name}",
    "(?:use|take|play|go with|prefer|pick|give me|i prefer|swap in) {name} (?:for|on|in|of) {lines}",
    "(?:for|on|in) {lines},? (?:use|take|play|try) {name}",
    "(?:change|switch|swap|replace) {lines} (?:to|for|with) {name}",
    "{name} for {lines}",
)
def _use(references: References, parts: Parts) -> Operation:
    lines, source = references.lines(parts["lines"]), _source(references, parts["name"])
    return op.StayOn(source, lines) if lines[1:] or _who(references, source) else op.Use(lines[0], source)
