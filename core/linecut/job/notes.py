"""What every run tells the user about the scenes that it found."""

from collections.abc import Iterator, Sequence

from linecut.scene import Scene


def missing_lines(scenes: Sequence[Scene]) -> Iterator[str]:
    """Name each line that is in no take."""
    for scene in scenes:
        for index in sorted({*range(len(scene.lines))} - {reading.line for reading in scene.readings}):
            line = scene.lines[index]
            yield f"Line {scene.line_number(index)} is in no take: {line.speaker}: {line.text}"


def doubts_on_cast(scenes: Sequence[Scene]) -> list[str]:
    """Say what is in doubt about who is on screen in each scene, and once how to settle it."""
    from linecut.cast.doubts import cast_doubts

    doubted = [(scene, doubts) for scene in scenes if (doubts := cast_doubts(scene))]
    told = [
        f"{scene.title}: {sentence}" if len(scenes) > 1 else sentence
        for scene, doubts in doubted
        for sentence in doubts.sentences()
    ]
    return [*told, *(doubts.remedy() for _, doubts in doubted[:1])]
