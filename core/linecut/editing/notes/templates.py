"""Templates, in which the rules for notes are written."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from linecut.editing.notes.references import DURATION, LINE, LINES, TIMECODE, WORDS, References, narrowed
from linecut.editing.operation import Operation

SIZES = {
    "extreme close[ -]?up|big close[ -]?up|ecu|bcu": 7,
    "medium close[ -]?up|mcu": 5,
    "close[ -]?up|close shot|cu|single|tight shot|close|tight": 6,
    "medium wide(?: shot)?|mws": 3,
    "medium(?: shot)?|mid[ -]?shot|mid|ms": 4,
    "wide(?: shot)?|master(?: shot)?|long shot|ws": 1,
    "(?:two|2|three|3|group)[ -]?shot": 0,
}
_PARTS = {
    "line": LINE,
    "lines": LINES,
    "time": DURATION,
    "length": rf"(?:{DURATION}|{TIMECODE}|\d{{1,5}}(?:\.\d+)?)",
    "quote": WORDS,
    "timecode": TIMECODE,
    "size": rf"(?:{'|'.join(SIZES)})",
    "name": r"[^ ]+(?: [^ ]+){0,4}?",
    "words": r".+?",
}
_WORDS = {
    "DROP": r"(?:drop|cut|cut out|lose|remove|delete|omit|take out|kill|skip|ditch|get rid of|lift|lift out|strike|"
    r"strike out|scrap|chop)",
    "WORDS": r"(?:the (?:words?|phrase|sentence|bit) )",
    "SCENE": r"(?:it|this|the (?:scene|cut|edit|whole thing|whole scene|total|length|run(?:ning)? ?time))",
    "UNDER": r"(?:under|below|less than|shorter than|no (?:longer|more) than|at most|max|within)",
    "PREVIOUS": r"the (?:line before|one before|previous (?:line|one))",
    "SOUND": r"(?:only )?(?:the )?(?:sound|audio|dialogue|voice)(?: only)?",
    "SWAP": r"(?:swap|switch|flip|exchange|reverse|reorder|transpose)(?: the order of)?",
    "PICTURE": r"(?:the )?(?:picture|video|image)",
    "FROM": r"(?:from|with|to|on|in|using|use)",
    "STAY": r"(?:stay|stick|keep|hold|remain|keep it|keep the camera|keep the shot|play it|be|sit)",
    "DURING": r"(?:for|through|thru|during|over|on|in|across|throughout|from|at)",
    "OF": r"(?:of|for|on|in)",
    "PAUSE": r"(?:the |a )?(?:pause|gap|silence|air)",
    "CUTTO": r"(?:cut away to|cutaway to|cut to|go to|insert|show|put|add|cutaway|see)",
    "WAY": r"(?:later|(?P<less>earlier|sooner|early))",
    "AT": r"(?:on|at|over|from|when \w+ says)",
    "SHOT": r"(?:the )?(?:shot|insert|reaction|cutaway)",
}

Parts = dict[str, str]
Reader = Callable[[References, Parts], Operation]


class Rules:
    """Readers of clauses, each with its templates, in the order in which they are tried."""

    def __init__(self, *groups: "Rules") -> None:
        self._rules: list[tuple[re.Pattern[str], str, Reader]] = [rule for each in groups for rule in each._rules]

    def add(self, *templates: str) -> Callable[[Reader], Reader]:
        """Register a reader. {line} or {line2} is one of `_PARTS`, and a word in capitals one of `_WORDS`."""

        def register(reader: Reader) -> Reader:
            self._rules.extend((_compiled(_pattern(each, exact=False)), each, reader) for each in templates)
            return reader

        return register

    def fitting(self, text: str) -> Iterator[tuple[Reader, Parts]]:
        """Yield each rule that fits a clause from end to end, with the parts that it finds."""
        for outline, template, reader in self._rules:
            # Compiling every rule would take longer than the note, so each is first tried with wildcards.
            if outline.fullmatch(text) and (match := _compiled(narrowed(_pattern(template), text)).fullmatch(text)):
                yield reader, {name: found for name, found in match.groupdict().items() if found}


_compiled = cache(re.compile)  # the cache in `re` is too small to keep them all


@cache
def _pattern(template: str, *, exact: bool = True) -> str:
    pattern = re.sub(r"\b[A-Z]{2,}\b", lambda word: _WORDS[word[0]], template)
    return re.sub(
        r"\{([a-z]+)(\d?)\}", lambda part: f"(?P<{part[1]}{part[2]}>{_PARTS[part[1]] if exact else '.+'})", pattern
    )
