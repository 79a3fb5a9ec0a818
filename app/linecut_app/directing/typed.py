"""What is typed about the people, pins and weights of a wide recording."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from linecut.errors import LinecutError
from linecut_app.terminal import printable

if TYPE_CHECKING:
    from linecut.wide.decisions import Casting
    from linecut.wide.pins import Pin
    from linecut.wide.stage import Stage

_TIME = r"(?:\d{1,4}:){0,2}\d{1,6}(?:\.\d{1,6})?"
_PIN = re.compile(rf"\s*({_TIME})\s*[-–]\s*({_TIME})\s*=(.+)")
_SHOT = re.compile(r"\s*(?:camera\s*(\d{1,2})\b)?\s*(.*?)(?:[\s:]+(close|medium))?\s*", re.IGNORECASE)


def _pair(typed: str, option: str, form: str) -> tuple[str, str]:
    left, _, right = (" ".join(part.split()) for part in printable(typed).partition("="))
    if not left or not right:
        raise LinecutError(f"Write {option} as {form}, not {typed!r}.")
    return left, right


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def weights(typed: Sequence[str]) -> dict[str, float]:
    form = "NAME=NUMBER, such as transition=40"
    try:
        return {name: float(value) for name, value in (_pair(each, "--weight", form) for each in typed)}
    except ValueError as error:
        raise LinecutError(f"Write --weight as {form}.") from error


def castings(
    stage: "Stage", names: Sequence[str], merges: Sequence[str], ignored: Sequence[str], included: Sequence[str]
) -> "list[Casting]":
    """A name that is given here can be used by the other options at once."""
    from linecut.wide.decisions import Casting

    found, people = [], list(stage.people)
    for who, name in (_pair(each, "--name", "WHO=NAME, such as 2=Nora") for each in names):
        if name.isdecimal() or "+" in name or name.casefold() == "wide":
            raise LinecutError(f"Nobody can be called {name!r}: numbers, + and 'wide' have their own meaning in a pin.")
        index = stage.person(who)
        people[index] = replace(people[index], name=name)
        found.append(Casting(people[index].spot, name=name))
    stage = replace(stage, people=tuple(people))
    for index, person in enumerate(people):
        if (first := stage.person(person.name)) != index:
            both = f"{person.number}={people[first].number}"
            raise LinecutError(f"Two people would be called {person.name}. If they are one, use --merge {both}.")
    for pair in (_pair(each, "--merge", "WHO=WHO, such as 6=2") for each in merges):
        lost, kept = (people[stage.person(who)] for who in pair)
        if lost is kept:
            raise LinecutError(f"--merge needs two people, and both of these are {kept.name}.")
        found.append(Casting(lost.spot, same_as=kept.spot))
    for group, ignore in ((ignored, True), (included, False)):
        found += [Casting(people[stage.person(who)].spot, ignored=ignore) for who in group]
    return found


def pin(typed: str, stage: "Stage") -> "Pin":
    match = _PIN.fullmatch(typed)
    if not match:
        raise LinecutError(f"Write --pin as START-END=SHOT, such as 1:05-1:12=Nora, not {typed!r}.")
    start, end = (
        sum(float(part) * 60**at for at, part in enumerate(each.split(":")[::-1])) for each in match.group(1, 2)
    )
    if not start < min(end, stage.recording.seconds):
        raise LinecutError(
            f"The pin {typed!r} covers none of the recording, which lasts {stage.recording.seconds:.1f} s."
        )
    return shot(match[3], stage, start, end)


def shot(typed: str, stage: "Stage", start: float = 0, end: float = 0) -> "Pin":
    """Such as `wide`, `Nora`, `Nora medium`, `1+2` or `camera 2`."""
    from linecut.wide.pins import Pin

    match = _SHOT.fullmatch(printable(typed)[:300])
    assert match
    camera, who, size = match.groups()
    names = {person.name.casefold() for person in stage.people}
    if (whole := " ".join(typed.split())).casefold() in names:  # such as Glenn Close
        camera, who, size = None, whole, None
    if camera and not 1 <= int(camera) <= len(stage.recording.cameras):
        raise LinecutError(f"There is no camera {camera}: the recording has {len(stage.recording.cameras)}.")
    people = {stage.person(each) for each in who.split("+")} if who.casefold() not in ("", "wide") else set()
    return Pin(start, end, tuple(sorted(people)), size and size.lower(), int(camera) - 1 if camera else None)


def rush_file(typed: str) -> tuple[str, str]:
    who, _, file = typed.partition("=")
    if not who.strip() or not file:
        raise LinecutError(f"Write --rush as SHOT=FILE, such as Nora=nora.mp4, not {typed!r}.")
    return who, file
