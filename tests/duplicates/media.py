"""Sounds, and videos that carry them."""

from fractions import Fraction

import av
import numpy as np

RATE = 48_000


def music(seed, seconds):
    """A tune over a bass line, with a hissing beat. A longer one begins like a shorter."""
    notes = np.random.default_rng(seed)
    t = np.arange(RATE // 4) / RATE
    bars = []
    for _ in range(round(seconds * 4)):
        pitches = 110 * 2 ** (notes.integers([0, 12, 24], [12, 24, 36]) / 12)
        tones = sum(np.sin(2 * np.pi * p * n * t) / n for p in pitches for n in (1, 2, 3))
        bars.append(tones * np.exp(-6 * t) + notes.normal(size=len(t)) * np.exp(-60 * t) / 3)
    return np.concatenate(bars) * 0.06


def voice(seed, seconds, start=0.0, end=None):
    """Syllables of a gliding, buzzing pitch from `start` to `end`, about as loud as `music`."""
    syllables = np.random.default_rng(seed)
    sound = np.zeros(round(seconds * RATE))
    t = np.arange(RATE // 5) / RATE
    for at in np.arange(start, (end or seconds) - 0.25, 0.3):
        pitch, formant = syllables.uniform(100, 200), syllables.uniform(400, 1800)
        phase = 2 * np.pi * pitch * (t + syllables.uniform(-0.5, 0.5) * t**2)
        buzz = sum(
            np.sin(n * phase) / (1 + ((n * pitch - formant) / 300) ** 2) for n in range(1, 20)
        )
        sound[round(at * RATE) :][: len(t)] = buzz * np.hanning(len(t)) * 0.07
    return sound


def delayed(sound, seconds):
    """Later by `seconds`, or earlier if that is negative, and no longer than it was."""
    count = round(abs(seconds) * RATE)
    padded = np.pad(sound, count)
    return padded[: len(sound)] if seconds >= 0 else padded[2 * count :]


def mux(path, video, *sounds, codec="aac", bit_rate=96_000, rate=RATE, subtitles=None, angles=1):
    """Copy a video's picture, and add sound tracks and subtitles ({language: words}).

    A sound is (n,) samples at `RATE`, or (2 or 6, n).
    """
    with av.open(video) as source, av.open(path, "w") as target:
        pictures = [target.add_stream_from_template(source.streams.video[0]) for _ in range(angles)]
        sounds = [np.atleast_2d(sound).astype(np.float32) for sound in sounds]
        layouts = [{1: "mono", 2: "stereo", 6: "5.1"}[len(sound)] for sound in sounds]
        tracks = [target.add_stream(codec, rate, layout=layout) for layout in layouts]
        for track in tracks:
            track.cctx.bit_rate = bit_rate
        texts = {_subtitle_stream(target, key): words for key, words in (subtitles or {}).items()}
        for packet in source.demux(video=0):
            for picture in pictures if packet.size else ():
                packet.stream = picture
                target.mux(packet)
        for track, sound, layout in zip(tracks, sounds, layouts, strict=True):
            frame = av.AudioFrame.from_ndarray(sound, "fltp", layout)
            frame.sample_rate, frame.pts = RATE, 0
            target.mux([*track.encode(frame), *track.encode(None)])
        for stream, words in texts.items():
            packet = av.Packet(words.encode())
            packet.stream, packet.time_base = stream, Fraction(1, 1000)
            packet.pts = packet.dts = packet.duration = 1000
            target.mux(packet)
    return path


def _subtitle_stream(container, language):
    stream = container.add_mux_stream("subrip")
    stream.metadata["language"] = language
    return stream
