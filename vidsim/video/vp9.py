"""Turn off VP9's deblocking filter in a frame's own header. FFmpeg has no setting for it."""

from typing import Any

import av

_HEADER_BYTES = 16  # The filter's level always lies within these.
_MARKER, _LEVEL_BITS = 2, 6


class _Bits:
    """Reads the fields of a header in turn."""

    def __init__(self, header: int) -> None:
        self._header = header
        self.left = 8 * _HEADER_BYTES

    def take(self, count: int = 1) -> int:
        self.left -= count
        return self._header >> self.left & (1 << count) - 1


def unfilter(packet: "av.Packet[Any]") -> None:
    """Set the filter's level to zero, if the packet begins with a predicted frame."""
    data = memoryview(packet)[:_HEADER_BYTES]
    if len(data) == _HEADER_BYTES and (after := _bits_after_level(header := int.from_bytes(data))):
        data[:] = (header & ~((1 << _LEVEL_BITS) - 1 << after)).to_bytes(_HEADER_BYTES)


def _bits_after_level(header: int) -> int | None:
    """Follows section 6.2 of the VP9 specification, whose names the comments give."""
    bits = _Bits(header)
    if bits.take(2) != _MARKER:
        return None
    if bits.take(2) == 3:  # profile
        bits.take()
    if bits.take() or not bits.take():  # show_existing_frame, frame_type
        return None
    shown, resilient = bits.take(), bits.take()
    if not shown and bits.take():  # intra_only
        return None
    bits.take(0 if resilient else 2)  # reset_frame_context
    bits.take(8 + 3 * 4)  # refresh_frame_flags, and the three references
    if not any(bits.take() for _ in range(3)):  # found_ref
        bits.take(32)
    if bits.take():  # render_and_frame_size_different
        bits.take(32)
    bits.take()  # allow_high_precision_mv
    if not bits.take():  # is_filter_switchable
        bits.take(2)
    bits.take(2 if resilient else 4)  # The contexts' flags and index.
    return bits.left - _LEVEL_BITS
