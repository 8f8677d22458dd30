"""Read what a file's headers say about it."""

import statistics
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import av

from vidsim.video.info import Track
from vidsim.video.orientation import orientation_of
from vidsim.video.source import Source

_RATE_TOLERANCE = 0.1


def shown_size(source: Source, frame: av.VideoFrame) -> tuple[int, int]:
    """A frame's width and height as a player shows it: upright, in square pixels."""
    aspect = source.stream.sample_aspect_ratio or source.stream.cctx.sample_aspect_ratio or 1
    size = max(1, round(frame.width * float(aspect))), frame.height
    return (size[1], size[0]) if orientation_of(frame).transpose else size


def frame_rate(source: Source, times: Sequence[float]) -> Fraction | None:
    """The rate that the headers give, unless the `times` of some frames in a row belie it."""
    stream = source.stream
    claims = [
        Fraction(rate.numerator, rate.denominator)
        for rate in (stream.guessed_rate, stream.average_rate)
        if rate
    ]
    steps = [later - time for time, later in pairwise(sorted(set(times)))]
    if not steps:
        return claims[0] if claims else None
    usual = statistics.median_low(steps)
    measured = 1 / statistics.fmean(step for step in steps if usual / 1.5 < step < usual * 1.5)
    fitting = (rate for rate in claims if abs(rate / measured - 1) < _RATE_TOLERANCE)
    return next(fitting, Fraction(measured).limit_denominator(1001)) or None


def timecode(source: Source) -> str | None:
    """The timecode of the first frame, wherever the container keeps it."""
    tags = (source.stream.metadata, source.container.metadata)
    found = (value for tag in tags for key, value in tag.items() if key.lower() == "timecode")
    return _text(next(found, None))


def tracks(source: Source) -> tuple[Track, ...]:
    """The sound and subtitle streams."""
    streams = source.container.streams
    sound = [
        Track(
            kind="audio",
            codec=codec_name(stream),
            language=_language(stream),
            channels=stream.cctx.channels if stream.cctx else None,
        )
        for stream in streams.audio
    ]
    subtitles = [
        Track(kind="subtitle", codec=codec_name(stream), language=_language(stream))
        for stream in streams.subtitles
    ]
    return (*sound, *subtitles)


def codec_name(stream: av.stream.Stream) -> str:
    """The name of the format, such as av1, and not that of its decoder."""
    return stream.cctx.codec.canonical_name if stream.cctx else "unknown"


def _language(stream: av.stream.Stream) -> str | None:
    return None if stream.language == "und" else _text(stream.language)


def _text(tag: str | None) -> str | None:
    """Tags need not be UTF-8, but JSON and SQLite must be."""
    return tag.encode(errors="replace").decode() if tag else None
