"""Whether one sound track holds anything that another does not.

Codecs change the waveform but keep the loudness of each band at each moment, so that is what is
compared, window by window. The worst quarter of a second decides: an average would hide a few
words of commentary, or one dubbed scene in a long film.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vidsim.arrays import Bools, Floats
from vidsim.video.sound import SAMPLE_RATE

_SPECTRUM = 1024  # Samples: fine enough to tell the harmonics of a voice from music under it.
_HOP = 128
_RATE = SAMPLE_RATE // _HOP  # Spectra a second.
_TAPER = (np.hanning(_SPECTRUM) / np.hanning(_SPECTRUM).sum()).astype(np.float32)
_EDGES = np.unique(np.geomspace(80, 7000, 64) * _SPECTRUM // SAMPLE_RATE).astype(int)
_HERTZ = (_EDGES[:-1] * SAMPLE_RATE / _SPECTRUM).astype(np.float32)
_EAR = np.minimum(_HERTZ / 400, 1) ** 2  # Plays down rumble, which would hide a voice that we hear.
_TREBLE = _HERTZ > 3600
"""Bands that low bit rates drop, so that a copy may lack them and still be the same sound."""

_CELL = 8  # Spectra pooled into one reading, so that a shift of half a hop does not show.
_WINDOW = 32 * _CELL  # Has one offset and one volume. Shorter follows drift, but forgives more.
_WORST = 4  # Cells in the stretch that decides.
_REACH = round(1.5 * _RATE)  # How far the sound may be from where the picture puts it.
_OVERHANG = _RATE  # Sound beyond the keeper's ends that is let go, as with footage.
_PRIMING = _RATE // 8  # Encoders fade or pad this much at each end.
_MASKED = 0.04  # Bands this far below the window's loudest are where codecs save their bits.
_SILENT = 1e-4  # Of full scale.
_MAX_GAIN = 100.0  # More would raise the hiss of a silent track to match a loud one.

TOLERANCE = 3.0
"""Decibels. Most sound stays under it at 32 kbit/s; most voices 12 dB below the mix go over."""


def first_difference(
    copy: Iterable[Floats], keeper: Iterable[Floats], to_keeper: Callable[[float], float]
) -> float | None:
    """The first second at which the copy's sound is not the keeper's, or None.

    Each is a stream of (channels, n) samples, and `to_keeper` turns the copy's time into the
    keeper's. A silent copy holds nothing, and so differs nowhere.
    """
    ours, theirs = _Tape(copy), _Tape(keeper)
    start, shift = 0, _REACH
    while ours.reaches(start + 1):
        window = ours.read(start, start + _WINDOW)
        there = round(to_keeper(start / _RATE) * _RATE) - _REACH
        around = theirs.read(there, there + _WINDOW + 2 * _REACH)
        for attempt in _shifts(window, around, shift):
            other = around[attempt : attempt + _WINDOW]
            counted = ~ours.is_near_end(start, _WINDOW) & ~theirs.is_near_end(
                there + attempt, _OVERHANG
            )
            errors = _errors(window * counted, other * counted)
            if errors.max() <= TOLERANCE:
                shift = attempt
                break
        else:
            return (start + _CELL * int(np.argmax(errors > TOLERANCE))) / _RATE
        start += _WINDOW // 2
    return None


class _Tape:
    """The band powers of a stream of samples, read forwards and forgotten."""

    def __init__(self, samples: Iterable[Floats]) -> None:
        self._blocks = _band_powers(samples)
        self._held: Floats = np.empty((0, len(_TREBLE)), np.float32)
        self._end = 0
        self._wanted = 0

    def reaches(self, stop: int) -> bool:
        """Whether the stream is that many spectra long."""
        while self._end < stop and (block := next(self._blocks, None)) is not None:
            spent = max(0, self._wanted - (self._end - len(self._held)))
            self._held = np.concatenate([self._held[spent:], block])
            self._end += len(block)
        return self._end >= stop

    def read(self, start: int, stop: int) -> Floats:
        """(stop - start, bands), with silence outside the stream. `start` never goes back."""
        self._wanted = start
        self.reaches(stop + _PRIMING)
        rows = np.arange(start, stop) - (self._end - len(self._held))
        inside = (rows >= 0) & (rows < len(self._held))
        powers = np.zeros((stop - start, len(_TREBLE)), np.float32)
        powers[inside] = self._held[rows[inside]]
        return powers

    def is_near_end(self, start: int, beyond: int) -> Bools:
        """(window, 1) flags for what was just read, set from just within an end to `beyond` it."""
        rows = np.arange(start, start + _WINDOW)[:, None]
        depth = np.minimum(rows, self._end - rows)
        return (depth < _PRIMING) & (depth >= -beyond)


def _band_powers(samples: Iterable[Floats]) -> Iterator[Floats]:
    """Blocks of (n, bands). Powers are summed over channels, which could cancel in a mix."""
    rest = None
    for block in samples:
        rest = block if rest is None else np.concatenate([rest, block], axis=1)
        if rest.shape[1] >= _SPECTRUM:
            pieces = sliding_window_view(rest, _SPECTRUM, axis=1)[:, ::_HOP]
            powers = (abs(np.fft.rfft(pieces * _TAPER)[..., : _EDGES[-1]]) ** 2).sum(axis=0)
            yield np.add.reduceat(powers, _EDGES[:-1], axis=1) * _EAR
            rest = rest[:, len(powers) * _HOP :]


def _shifts(window: Floats, around: Floats, last: int) -> Iterator[int]:
    """Where in `around` the window may lie: where the last one did, or where it fits best."""
    yield last
    ours = np.sqrt(window)
    theirs = sliding_window_view(np.sqrt(around), _WINDOW, axis=0)
    products = np.einsum("sbt,tb->s", theirs, ours)
    powers = np.einsum("sbt,sbt->s", theirs, theirs)
    yield int(np.argmax(products / np.sqrt(powers + _SILENT**2)))


def _errors(copy: Floats, keeper: Floats) -> Floats:
    """Decibels of difference in each stretch of a window, once the volumes agree."""
    ours, theirs = (np.sqrt(p.reshape(-1, _CELL, p.shape[1]).mean(axis=1)) for p in (copy, keeper))
    shared = np.sqrt(ours * theirs)
    theirs *= min((shared * ours).sum() / ((shared * theirs).sum() + _SILENT**4), _MAX_GAIN)
    floor = max(_MASKED * max(ours.max(), theirs.max()), _SILENT)
    decibels = 20 * np.log10((ours + floor) / (theirs + floor))
    decibels[:, _TREBLE] = decibels[:, _TREBLE].clip(0)
    # The fourth power lets a few bands that differ much outweigh many that differ a little.
    cells = (decibels**4).sum(axis=1) / (~_TREBLE).sum()
    errors: Floats = sliding_window_view(cells, _WORST).mean(axis=1) ** 0.25
    return errors
