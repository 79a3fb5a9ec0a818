"""What a reading is called, in reasons and on the command line."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from linecut.footage import Source, Take
from linecut.scene import SIZE_NAMES, Reading


def angle_name(reading: Reading) -> str:
    if reading.camera and reading.camera.punch_in:
        return f"{reading.camera.media.path.stem}+{reading.camera.punch_in.character}"
    return reading.camera.media.path.stem if reading.camera and len(reading.take.cameras) > 1 else reading.take.name


def reading_names(readings: Iterable[Reading]) -> dict[str, str]:
    """Name each reading, by id, after its take, with #N where the take has several readings of that line."""
    repeats = defaultdict(list)
    for each in readings:
        repeats[each.line, angle_name(each)].append(each.id)
    return {
        id: f"{name}#{number}" if len(ids) > 1 else name
        for (_, name), ids in repeats.items()
        for number, id in enumerate(ids, 1)
    }


def goes(readings: Iterable[Reading]) -> dict[str, str]:
    """Give each reading, by id, the #N that tells it from its take's other readings of that line."""
    counts, numbers = Counter[tuple[int, str]](), {}
    for each in readings:
        counts[key := (each.line, angle_name(each))] += 1
        numbers[each.id] = f"#{counts[key]}"
    return numbers


def camera_names(take: Take, camera: Source | None) -> list[str]:
    """List what a user may call a camera: a punch-in by its own name, and any other by its take's or its file's."""
    path = (camera or take.microphones[0].source).media.path
    if camera and camera.punch_in:
        return [f"{path.stem}+{camera.punch_in.character}"]
    return [take.name, path.stem, path.name]


def describe(reading: Reading, among: Sequence[Reading] = ()) -> str:
    """Describe a reading, as "4A take 2 (CU of RAY)" or, among its take's others, "4A take 2#3 (CU of RAY)"."""
    view, name = reading.view, reading_names(among or [reading])[reading.id]
    if not reading.camera:
        return f"{name} (sound only)"
    if not view.scanned:
        return name
    size = SIZE_NAMES[view.size] if view.size else "no face"
    return f"{name} ({size} of {' and '.join(sorted(view.visible))})" if view.visible else f"{name} ({size})"
