"""Notes on which lines and words are in the cut, on their order, and on cutting them again."""

import re

from linecut.editing import operations as op
from linecut.editing.notes.references import QUOTE, NotUnderstoodError, References
from linecut.editing.notes.rules.parts import line_of
from linecut.editing.notes.templates import Parts, Rules
from linecut.editing.operation import Operation
from linecut.errors import LinecutError

RULES = Rules()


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
    return op.Lift(*references.words(parts.get("quote") or parts["words"], line_of(references, parts)))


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
    line = line_of(references, parts)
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
    if (line := line_of(references, parts)) is None:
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
