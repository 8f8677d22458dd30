"""Made-up films, for the demo and the tests: landscapes, a drifting camera and balloons."""

import colorsys
from collections.abc import Iterator

import cv2
import numpy as np

from vidsim.arrays import Bytes, Floats

_WIDTH, _HEIGHT = 640, 400  # Of the painted scenery, of which the camera sees a part.
_SUBPIXEL_BITS = 4

Colour = tuple[float, float, float]


def film(
    seed: int,
    seconds: float,
    *,
    fps: float = 25,
    size: tuple[int, int] = (320, 180),
    start: float = 0,
) -> Iterator[Bytes]:
    """The (height, width, 3) RGB frames of `seconds` of an endless film, from `start` on.

    A seed gives the same film at every rate and size; other seeds give unrelated films.
    """
    bounds = [0.0, *cuts(seed, start + seconds)]
    shot, showing = None, -1
    for time in start + np.arange(round(seconds * fps)) / fps:
        number = int(np.searchsorted(bounds, time + 1e-6)) - 1
        if shot is None or number != showing:
            shot, showing = _Shot(np.random.default_rng([seed, number + 1])), number
        yield shot.frame(time - bounds[number], size)


def cuts(seed: int, seconds: float) -> list[float]:
    """When a new shot begins within the first `seconds` of a film. Shots last 2 to 5 s."""
    lengths = np.random.default_rng([seed, 0]).uniform(2, 5, int(seconds / 2) + 1)
    return [float(time) for time in lengths.cumsum().round(1) if time < seconds]


class _Shot:
    """One piece of scenery, the camera's path over it, and the balloons that cross it."""

    def __init__(self, random: np.random.Generator) -> None:
        self._scenery = _scenery(random)
        # Poses are (x, y, width) as shares of the scenery for the camera, or of the picture.
        self._camera = random.uniform((0.4, 0.4, 0.55), (0.6, 0.6, 0.75), (2, 3))
        self._balloons = [
            (random.uniform((0, 0.1, 0.03), (1, 0.9, 0.09), (2, 3)), _colour(random))
            for _ in range(random.integers(3, 6))
        ]

    def frame(self, time: float, size: tuple[int, int]) -> Bytes:
        blend = np.array([1 - time / 5, time / 5])
        x, y, width = blend @ self._camera * (_WIDTH, _HEIGHT, _WIDTH)
        height = width * 9 / 16
        view = np.array(
            [[width / size[0], 0, x - width / 2], [0, height / size[1], y - height / 2]]
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        picture = np.asarray(cv2.warpAffine(self._scenery, view, size, flags=flags), np.uint8)
        for path, colour in self._balloons:
            x, y, radius = blend @ path
            _balloon(picture, x, y + 0.02 * np.sin(2 * time + 9 * path[0, 0]), radius, colour)
        return picture


def _scenery(random: np.random.Generator) -> Bytes:
    """A cloudy sky behind ranges of hills, with houses and trees on them."""
    clouds = np.clip(_noise(random, 4) + random.uniform(-0.2, 0.4), 0, 1)[..., None]
    clear, cloud = np.array([_colour(random), _colour(random, 0.2)], np.float32)
    picture = (clear * (1 - clouds) + cloud * clouds).astype(np.uint8)
    rows = np.arange(_HEIGHT)[:, None]
    for level in np.sort(random.uniform(0.25, 0.85, 3)):
        slope = random.uniform(-0.35, 0.35) * np.linspace(-1, 1, _WIDTH)
        ridge = _HEIGHT * (level + slope + 0.22 * _noise(random, 4)[0])
        light = 1 + 0.45 * _noise(random, int(random.integers(4, 12)))[..., None]
        ground = np.clip(light * np.array(_colour(random), np.float32), 0, 255).astype(np.uint8)
        cv2.copyTo(ground, (rows > ridge).astype(np.uint8), picture)
        for x in random.integers(0, _WIDTH, random.integers(3, 8)):
            draw = _house if random.random() < 0.5 else _tree
            draw(picture, int(x), int(ridge[x]) + 20, int(random.integers(14, 42)), _colour(random))
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), 0.8), np.uint8)


def _noise(random: np.random.Generator, cells: int) -> Floats:
    """Fractal noise of about ±1 over the scenery, whose coarsest grain is `cells` across."""
    noise = np.zeros((cells, cells), np.float32)
    for octave in range(5):
        side = cells << octave
        noise = np.asarray(cv2.resize(noise, (side, side), interpolation=cv2.INTER_CUBIC))
        noise += 0.5 * 0.6**octave * random.standard_normal((side, side), np.float32)
    return np.asarray(cv2.resize(noise, (_WIDTH, _HEIGHT)), np.float32)


def _colour(random: np.random.Generator, saturation: float = 0.7) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(
        random.random(), saturation * random.uniform(0.3, 1), random.uniform(60, 250)
    )
    return red, green, blue


def _house(picture: Bytes, x: int, y: int, half: int, colour: Colour) -> None:
    top = y - 2 * half
    cv2.rectangle(picture, (x - half, top), (x + half, y), colour, cv2.FILLED)
    roof = np.array([(x - half - 5, top), (x + half + 5, top), (x, top - half)], np.int32)
    cv2.fillConvexPoly(picture, roof, (colour[2] / 2, colour[0] / 2, colour[1] / 2), cv2.LINE_AA)
    for left in range(x - half + 5, x + half - 8, 13):
        for up in range(top + 6, y - 12, 17):
            cv2.rectangle(picture, (left, up), (left + 6, up + 9), (250, 230, 160), cv2.FILLED)


def _tree(picture: Bytes, x: int, y: int, half: int, colour: Colour) -> None:
    cv2.line(picture, (x, y), (x, y - half), (70, 50, 35), half // 5)
    for tier in range(3):
        base, reach = y - half // 2 - tier * half * 2 // 3, half - tier * half // 4
        boughs = np.array([(x - reach, base), (x + reach, base), (x, base - half - 5)], np.int32)
        cv2.fillConvexPoly(picture, boughs, [c * (0.6 + 0.2 * tier) for c in colour], cv2.LINE_AA)


def _balloon(picture: Bytes, x: float, y: float, radius: float, colour: Colour) -> None:
    """Draw at a place and with a radius that are shares of the picture."""
    height, width = np.array(picture.shape[:2]) << _SUBPIXEL_BITS
    parts = [(2.6, 0.2, 0.3, (90, 60, 30)), (0, 1, 2, colour), (0, 0.6, 2, (240, 235, 220))]
    for drop, wide, tall, paint in [*parts, (0, 0.25, 2, colour)]:
        centre = round(x * width), round((y + drop * radius) * height)
        axes = round(wide * radius * width), round(tall * radius * height)
        cv2.ellipse(picture, centre, axes, 0, 0, 360, paint, -1, cv2.LINE_AA, _SUBPIXEL_BITS)
