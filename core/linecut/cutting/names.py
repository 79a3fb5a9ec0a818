"""What a reading is called, in reasons and on the command line."""

from collections.abc import Iterable

from linecut.scene import SIZE_NAMES, Reading


def angle_name(reading: Reading) -> str:
    if reading.camera and reading.camera.punch_in:
        return f"{reading.camera.media.path.stem}+{reading.camera.punch_in.character}"
    return reading.camera.media.path.stem if reading.camera and len(reading.take.cameras) > 1 else reading.take.name


def go_name(reading: Reading, among: Iterable[Reading]) -> str:
    """Its take, and after a # which go at the line it is, if the take has several."""
    name = angle_name(reading)
    goes = [each.id for each in among if each.line == reading.line and angle_name(each) == name]
    return f"{name}#{goes.index(reading.id) + 1}" if len(goes) > 1 else name


def describe(reading: Reading, among: Iterable[Reading] = ()) -> str:
    """Such as "4A take 2 (CU of RAY)" or, among its take's other readings, "4A take 2#3 (CU of RAY)"."""
    view, name = reading.view, go_name(reading, among)
    if not reading.camera:
        return f"{name} (sound only)"
    size = SIZE_NAMES[view.size] if view.size else "no face"
    return f"{name} ({size} of {' and '.join(sorted(view.visible))})" if view.visible else f"{name} ({size})"
