"""Reads and writes the H.264 headers that let copied and newly encoded frames share one stream.

Section numbers and field names are those of ITU-T H.264. A unit is a NAL unit, without its start code.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

SLICE, IDR_SLICE, SPS, PPS = 1, 5, 7, 8  # kinds of unit
UNSPECIFIED = 2  # a colour matrix or transfer curve, as numbered by ITU-T H.273

_BASELINE, _MAIN, _HIGH = 66, 77, 100
_LONGEST_HEADER = 32  # bytes, of the slice headers that are read here
# Table A-1: the macroblocks that a decoder's picture buffer holds, at each level.
_BUFFER = {10: 396, 11: 900, 12: 2376, 13: 2376, 20: 2376, 21: 4752, 22: 8100, 30: 8100, 31: 18000, 32: 20480}
_BUFFER |= {40: 32768, 41: 32768, 42: 34816, 50: 110400, 51: 184320, 52: 184320}


class UnsupportedError(ValueError):
    """A header is damaged, or describes frames that cannot be mixed with newly encoded ones."""


@dataclass(frozen=True)
class SequenceParameters:
    """What the SPS of progressive 8-bit 4:2:0 says."""

    id: int
    level: int
    size: tuple[int, int]
    frame_number_bits: int
    order_bits: int  # 0 where frames are shown in the order of decoding
    references: int
    coding: str  # its bits from log2_max_frame_num_minus4 to the cropping
    full_range: bool = False
    transfer: int = UNSPECIFIED
    matrix: int = UNSPECIFIED


class _Bits:
    """Reads a unit's fields, from after its first byte."""

    def __init__(self, unit: bytes) -> None:
        self.text, self.at = f"{int.from_bytes(bytes([1]) + _unescaped(unit[1:])):b}"[1:], 0

    def fixed(self, count: int) -> int:
        self.at += count
        if self.at > len(self.text):
            raise UnsupportedError
        return int(self.text[self.at - count : self.at] or "0", 2)

    def golomb(self) -> int:
        zeros = self.text.find("1", self.at) - self.at
        _require(zeros >= 0)
        return self.fixed(2 * zeros + 1) - 1


def units_of(data: bytes) -> list[bytes]:
    """Split bytes that have start codes (Annex B)."""
    return [unit for part in data.split(b"\0\0\1")[1:] if (unit := part.rstrip(b"\0"))]


def joined(units: Iterable[bytes]) -> bytes:
    return b"\0\0\0\1".join([b"", *units])


def kind_of(unit: bytes) -> int:
    return unit[0] & 31


def slices_among(units: Iterable[bytes]) -> list[bytes]:
    return [unit for unit in units if kind_of(unit) in (SLICE, IDR_SLICE)]


def is_damaged(unit: bytes) -> bool:
    """Tell whether it holds what no unit may (7.4.1), such as the zeros that a bad copy of a file leaves."""
    return b"\0\0\0" in unit


def read_sps(unit: bytes) -> SequenceParameters:
    """Read an SPS (7.3.2.1.1) whose frames a High-profile decoder takes, and that has no scaling matrices."""
    bits = _Bits(unit)
    profile, constraints, level, id = bits.fixed(8), bits.fixed(8), bits.fixed(8), bits.golomb()
    _require(level in _BUFFER and (profile in (_MAIN, _HIGH) or (profile == _BASELINE and constraints & 0x40 > 0)))
    if profile == _HIGH:
        _require((bits.golomb(), bits.golomb(), bits.golomb(), bits.fixed(2)) == (1, 0, 0, 0))
    start = bits.at
    frame_number_bits, order_type = bits.golomb() + 4, bits.golomb()
    order_bits = bits.golomb() + 4 if order_type == 0 else 0
    references, _gaps, across, down = bits.golomb(), bits.fixed(1), bits.golomb() + 1, bits.golomb() + 1
    frames_only, _direct_inference = bits.fixed(1), bits.fixed(1)
    _require(order_type in (0, 2) and frames_only == 1 and max(frame_number_bits, order_bits) <= 16)
    left, right, top, bottom = (bits.golomb() for _ in range(4)) if bits.fixed(1) else (0, 0, 0, 0)
    _require(0 < references < 1 << frame_number_bits and left == top == 0 and max(right, bottom) < 8)
    size, coding = (16 * across - 2 * right, 16 * down - 2 * bottom), bits.text[start : bits.at]
    return SequenceParameters(id, level, size, frame_number_bits, order_bits, references, coding, *_colour(bits))


def _colour(bits: _Bits) -> tuple[bool, int, int]:
    """Read whether the range is full, the transfer curve and the matrix from an SPS's last part (E.1.1)."""
    full_range, transfer, matrix = False, UNSPECIFIED, UNSPECIFIED
    if bits.fixed(1):
        if bits.fixed(1) and bits.fixed(8) == 255:  # a pixel aspect that is spelt out
            bits.fixed(32)
        if bits.fixed(1):  # overscan
            bits.fixed(1)
        if bits.fixed(1):
            full_range = bool(bits.fixed(4) & 1)
            if bits.fixed(1):
                _primaries, transfer, matrix = bits.fixed(8), bits.fixed(8), bits.fixed(8)
    return full_range, transfer, matrix


def write_sps(sps: SequenceParameters, reordered: int) -> bytes:
    """Write an SPS for the same frames in High profile and Rec. 709, of which `reordered` may wait to be shown."""
    macroblocks = -(-sps.size[0] // 16) * -(-sps.size[1] // 16)
    buffered = max(min(_BUFFER[sps.level] // macroblocks, 16), sps.references, reordered)
    fields = [
        f"{_HIGH:08b}{0:08b}{sps.level:08b}{_golomb(sps.id)}",
        _golomb(1, 0, 0) + "00",  # 4:2:0 in 8 bits, neither lossless nor with scaling matrices
        sps.coding,
        f"11{1:08b}0",  # square pixels
        f"1{5:03b}01{1:08b}{1:08b}{1:08b}",  # video range and Rec. 709
        "00000",  # nothing on the place of colour samples, timing, buffering or fields
        "11" + _golomb(0, 0, 15, 15, reordered, buffered),  # no limit on frames' bytes or motion
    ]
    return _unit(0x60 | SPS, "".join(fields))


def pps_id(unit: bytes) -> int:
    """Give the number of a PPS, or of the one that a slice uses."""
    bits = _Bits(unit[:_LONGEST_HEADER])
    if kind_of(unit) != PPS:
        bits.golomb(), bits.golomb()
    return bits.golomb()


def idr_id(unit: bytes, sps: SequenceParameters) -> int:
    """Give an IDR slice's idr_pic_id, in which two such frames in a row must differ."""
    bits = _Bits(unit[:_LONGEST_HEADER])
    bits.golomb(), bits.golomb(), bits.golomb(), bits.fixed(sps.frame_number_bits)
    return bits.golomb()


def renumbered_pps(unit: bytes, id: int, sps: SequenceParameters) -> bytes:
    bits = _Bits(unit)
    bits.golomb(), bits.golomb()
    return _unit(unit[0], _golomb(id, sps.id) + bits.text[bits.at : bits.text.rindex("1")])


def moved_slice(
    unit: bytes, own: SequenceParameters, sps: SequenceParameters, *, pps: int, idr: int, since_idr: int
) -> bytes:
    """Rewrite the header (7.3.3) of a slice from x264, so that it decodes to the same pixels under another SPS.

    It must be coded with CABAC, without B-frames or weights, and refer only to the frame before.
    """
    bits, is_idr = _Bits(unit[:_LONGEST_HEADER]), kind_of(unit) == IDR_SLICE
    first_macroblock, slice_type, _pps = bits.golomb(), bits.golomb(), bits.golomb()
    bits.fixed(own.frame_number_bits)
    header = _golomb(first_macroblock, slice_type, pps) + _wrapped(since_idr, sps.frame_number_bits)
    if is_idr:
        bits.golomb()
        header += _golomb(idr)
    bits.fixed(own.order_bits)
    header += _wrapped(2 * since_idr, sps.order_bits)

    kept, predicted = bits.at, slice_type % 5 == 0
    if predicted:
        if bits.fixed(1):  # num_ref_idx_active_override_flag
            bits.golomb()
        _require(not bits.fixed(1))  # ref_pic_list_modification_flag_l0
    _require(not bits.fixed(2 if is_idr else 1))  # dec_ref_pic_marking
    if predicted:
        bits.golomb()  # cabac_init_idc
    bits.golomb()  # slice_qp_delta
    if bits.golomb() != 1:  # disable_deblocking_filter_idc
        bits.golomb(), bits.golomb()
    header += bits.text[kept : bits.at]
    data = _unescaped(unit[1:])[-(-bits.at // 8) :]  # CABAC starts on a whole byte
    return unit[:1] + _escaped(_packed(header, "1") + data)


def _require(condition: bool) -> None:
    if not condition:
        raise UnsupportedError


def _golomb(*numbers: int) -> str:
    return "".join(f"{number + 1:b}".zfill(2 * (number + 1).bit_length() - 1) for number in numbers)


def _wrapped(number: int, count: int) -> str:
    return f"{number % (1 << count):0{count}b}" if count else ""


def _unit(first_byte: int, bits: str) -> bytes:
    return bytes([first_byte]) + _escaped(_packed(bits + "1", "0"))


def _packed(bits: str, padding: str) -> bytes:
    bits += padding * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8)


def _escaped(data: bytes) -> bytes:
    """Break up whatever looks like a start code (7.4.1)."""
    return re.sub(b"\0\0(?=[\0-\3])", b"\0\0\3", data)


def _unescaped(data: bytes) -> bytes:
    return data.replace(b"\0\0\3", b"\0\0")
