"""Thumbnails of made-up films and of edits of them, made without any video file."""

from functools import cache

import cv2
import numpy as np

from vidsim.features.thumbnails import ThumbnailCollector
from vidsim.video.info import SIDE
from vidsim.video.synthetic import film

FPS = 12
WIDTH, HEIGHT = 256, 144


@cache
def _whole(seed):
    return np.stack(list(film(seed, 70 if seed == 1 else 30, fps=FPS, size=(WIDTH, HEIGHT))))


def cut(seed, start, end):
    """RGB frames of a film: 70 s long for seed 1, and 30 s for the others."""
    return _whole(seed)[round(start * FPS) : round(end * FPS)]


def flat(level, seconds):
    return np.full((round(seconds * FPS), HEIGHT, WIDTH, 3), level, np.uint8)


def resized(frames, width, height):
    return np.stack([cv2.resize(f, (width, height), interpolation=cv2.INTER_AREA) for f in frames])


def pasted(frames, backdrop, left, top, width, height):
    result = backdrop[: len(frames)].copy()
    result[:, top : top + height, left : left + width] = resized(frames, width, height)
    return result


def noisy(frames, sigma, seed=0):
    noise = np.random.default_rng(seed).standard_normal(frames.shape, np.float32) * sigma
    return np.clip(frames + noise, 0, 255).astype(np.uint8)


def thumbnails(*parts, every=1, compact=False):
    """The thumbnails of some runs of frames, one after another; sparse if not `every` frame."""
    frames = np.concatenate([resized(np.ascontiguousarray(part), SIDE, SIDE) for part in parts])
    collector = ThumbnailCollector(sparse=every > 1, compact=compact)
    collector.add(np.arange(len(frames))[::every] / FPS, np.ascontiguousarray(frames[::every]))
    return collector.finish(len(frames) / FPS)
