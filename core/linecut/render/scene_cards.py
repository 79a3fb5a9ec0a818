"""The cards for scenes that have no cut, as short movies that any host can play."""

from fractions import Fraction
from pathlib import Path

import av

from linecut.edit import Edit, Format, Marker, PictureEvent
from linecut.footage import Media, Picture
from linecut.media.renders import TAG
from linecut.render.cards import draw_text_card
from linecut.render.codecs import CODECS
from linecut.render.encoder import as_video
from linecut.render.picture_streams import add_picture
from linecut.timelines.names import one_line
from linecut.util.cache import digest
from linecut.util.files import replacing
from linecut.util.own_files import safe_file_name

CARD_SECONDS = 3


def scene_card(name: str, reason: str, text: str, form: Format, folder: Path) -> Edit:
    """Make the Edit that shows a scene's card. Its movie is kept in `folder`, and written only once."""
    size, frames = (form.width + form.width % 2, form.height + form.height % 2), round(CARD_SECONDS * form.rate)
    identity = digest(name, reason, text, size, form.rate, frames)
    path = folder.absolute() / f"Card {safe_file_name(name)} {identity[:8]}.mp4"
    if not path.is_file():
        card = as_video(draw_text_card(reason.upper(), one_line(name), one_line(text), *size))
        with replacing(path) as scratch:
            _write_still(card, scratch, form.rate, frames)
    media = Media(path, identity, frames / form.rate, Picture(*size, form.rate))
    marker = Marker(0, f"{reason.capitalize()}: {name}", text, "red")
    picture = PictureEvent(media=media, source_in=Fraction(0), record_in=0, length=frames, markers=(marker,))
    return Edit(name, form, (picture,), ())


def _write_still(card: av.VideoFrame, path: Path, rate: Fraction, frames: int) -> None:
    """Encode two key frames and repeat them in turn, since H.264 tells neighbouring ones apart by a number in each."""
    with av.open(f"file:{path}", "w") as file:
        file.metadata["comment"] = TAG
        video = add_picture(file, CODECS["h264"], rate, (card.width, card.height), g="1")
        coded = []
        for card.pts in (0, 1):
            coded += video.encode(card)
        coded += video.encode()
        for index in range(frames):
            packet = av.Packet(bytes(coded[index % 2]))
            packet.stream, packet.time_base, packet.is_keyframe = video, 1 / rate, True
            packet.pts, packet.dts, packet.duration = index, index, 1
            file.mux(packet)
