"""Finding the frames that decode on their own, reading as little of the file as its format allows."""

from pathlib import Path

from av.container import InputContainer
from av.stream import Stream

from linecut.media.container import open_container, packets, seek, tick

_SAMPLED = 8  # key frames
_ALL_INTRA = 12  # key frames in a row


def key_stamps(path: Path, index: int) -> list[int] | None:
    """When a stream's key frames are shown, in its own ticks, and never too early. None if every frame is one."""
    with open_container(path, probed=True) as container:
        stream = container.streams[index]
        entries = stream.index_entries
        if 0 < stream.frames <= len(entries):
            return _shown(container, stream, [entry.timestamp for entry in entries if entry.is_keyframe])
        stamps = []
        for count, packet in enumerate(packets(container, [stream]), 1):
            if packet.is_keyframe:
                stamps.append(packet.pts if packet.pts is not None else packet.dts or 0)
            if count == len(stamps) == _ALL_INTRA:
                return None
        return stamps


def _shown(container: InputContainer, stream: Stream, decoded: list[int]) -> list[int]:
    """An index holds decoding times. In an open group of pictures, as phones record, later keys wait longer to show."""

    def delay() -> int:
        packet = next(packets(container, [stream]), None)
        return packet.pts - packet.dts if packet and packet.pts is not None and packet.dts is not None else 0

    first = delay()
    sampled = decoded[1 :: len(decoded) // _SAMPLED + 1] if len(decoded) < stream.frames else []
    later = max((delay() for at in sampled if seek(container, stream, (at + first) * tick(stream))), default=first)
    return [at + (max(first, later) if count else first) for count, at in enumerate(decoded)]
