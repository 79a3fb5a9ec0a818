"""What makes a movie a review copy."""

from dataclasses import dataclass
from typing import Literal, get_args

from linecut.errors import LinecutError

BurnIn = Literal["timecode", "source", "take", "version"]
CodecName = Literal["h264", "prores", "prores-proxy", "dnxhr", "dnxhr-lb"]

BURN_INS: tuple[BurnIn, ...] = get_args(BurnIn)
LONGEST_WATERMARK = 200  # letters


@dataclass(frozen=True)
class Review:
    """What is drawn over a movie's picture, and how it is encoded.

    The burn-ins are the timeline's `timecode`, the `source` file with its timecode, the scene and `take`, and the
    `version`, which is the sequence's name. By default an .mp4 is H.264 and a .mov is ProRes 422.
    An H.264 movie copies the camera's own frames where it can, unless it is to be `small`.
    """

    burn_ins: tuple[BurnIn, ...] = ()
    watermark: str = ""
    codec: CodecName | None = None
    small: bool = False

    def __post_init__(self) -> None:
        names = (self.burn_ins,) if isinstance(self.burn_ins, str) else self.burn_ins
        if unknown := [name for name in names if name not in BURN_INS]:
            raise LinecutError(f"There is no burn-in called {unknown[0]!r}: choose from {', '.join(BURN_INS)}.")
        object.__setattr__(self, "burn_ins", tuple(name for name in BURN_INS if name in names))
        if self.codec not in (None, *get_args(CodecName)):
            raise LinecutError(f"There is no codec called {self.codec!r}: choose {', '.join(get_args(CodecName))}.")
        if len(self.watermark) > LONGEST_WATERMARK:
            raise LinecutError(f"A watermark may have at most {LONGEST_WATERMARK} letters.")

    @property
    def is_drawn_on(self) -> bool:
        """Whether it has a burn-in or a watermark. Such a movie is made from proxies, where there are any."""
        return bool(self.burn_ins or self.watermark)
