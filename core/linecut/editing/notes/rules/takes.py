"""Notes that name the take or the character to be seen or heard."""

import re

from linecut.editing import operations as op
from linecut.editing.notes.references import TIMECODE, References
from linecut.editing.notes.rules.parts import (
    CUTAWAY,
    ONWARD,
    character_in,
    frames_of,
    line_of,
    lines_of,
    source_in,
    take_in,
)
from linecut.editing.notes.templates import Parts, Rules
from linecut.editing.operation import Operation
from linecut.timecode import SECOND

RULES = Rules()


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
    return op.UseSound(references.line(parts["line"]), take_in(references, parts["name"]))


@RULES.add(
    "(?:use |take |get )?PICTURE OF {line} FROM {name}",
    "(?:use |take |get )?{line}(?:'s|:)? PICTURE FROM {name}",
    "(?:use |take )?PICTURE (?:from|of) {name} OF {line}",
)
def _picture(references: References, parts: Parts) -> Operation:
    return op.UsePicture(references.line(parts["line"]), take_in(references, parts["name"]))


@RULES.add(
    "split {line} (?:at|on|before) {quote},?(?: and)? "
    "(?:use|go to|change to|switch to|take the rest from|to|with) {name}",
    "{line} from {name} (?:from|after|starting (?:at|on|from)) {quote}(?: on)?",
    "(?:change|switch) to {name} (?:at|on|from) {quote}(?: in {line})?",
    "(?:take |use )?(?:the words )?{quote} (?P<only>in|of) {line} from {name}",
)
def _split(references: References, parts: Parts) -> Operation:
    line, words = references.words(parts["quote"], line_of(references, parts))
    count = next(len(each.words) for each in references.cut.all_lines if each.number == line)
    return op.Use(line, take_in(references, parts["name"]), words if "only" in parts else (words[0], count))


@RULES.add(
    f"STAY (?:on|with) {{name}},?(?: {ONWARD}|(?: DURING)? {{lines}})",
    "(?:show|cut to|go to) {name} (?:for|during|through|throughout) {lines}",
    "(?:play|keep|hold) {lines} on {name}",
    "(?:keep|hold) {name}(?: on screen| in shot)? DURING {lines}",
    "(?:don't|do not) (?:cut away from|leave) {name} DURING {lines}",
    "{lines}:? (?:on|stay on) {name}",
)
def _stay(references: References, parts: Parts) -> Operation:
    return op.StayOn(source_in(references, parts["name"]), lines_of(references, parts))


@RULES.add("(?:start|open|begin|(?P<end>end|finish|close|go out))(?: the scene| it)? (?:on|with) {name}")
def _open_on(references: References, parts: Parts) -> Operation:
    return op.StayOn(source_in(references, parts["name"]), (references.edge(end="end" in parts),))


_WORD = r"(?:in {line3},? )?AT (?:WORDS?{quote}(?: (?:in|of) {line})?|{line2})"


@RULES.add(
    f"CUTTO {{name}} {_WORD}(?:(?:,? for|,) {{time}}(?: in {{line4}})?)?",
    f"CUTTO {{name}} for {{time}} {_WORD}",
    f"{_WORD},? CUTTO {{name}}(?: for {{time}})?",
    f"CUTTO {{time}} of {{name}} {_WORD}",
    "CUTTO {name} on (?:the word )?{words}(?: in {line})?(?: for {time})?",
)
def _cut_to(references: References, parts: Parts) -> Operation:
    source, frames = source_in(references, parts["name"]), frames_of(references, parts, CUTAWAY)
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
    lines, source = references.lines(parts["lines"]), source_in(references, parts["name"])
    return op.StayOn(source, lines) if lines[1:] or character_in(references, source) else op.Use(lines[0], source)
