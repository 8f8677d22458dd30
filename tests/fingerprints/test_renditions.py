"""The same footage, stored in another way, matches its original at the right times."""

from fractions import Fraction

import numpy as np
import pytest
from av.video.reformatter import ColorRange, ColorTrc

from tests.remuxing import as_hdr, converted, encode, remux
from vidsim.comparison import compare
from vidsim.fingerprints.extraction import fingerprint
from vidsim.video.synthetic import film


def pictures(size=(320, 180), fps=25):
    return list(film(1, 6, start=2, size=size, fps=fps))


def turned(path):
    sideways = encode(path.with_stem("sideways"), converted(np.rot90(p).copy() for p in pictures()))
    return remux(sideways, path, prepare=lambda _, stream: stream.set_display_rotation(-90))


def anamorphic(path):
    return encode(path, converted(pictures((240, 180))), sample_aspect_ratio=Fraction(4, 3))


def full_range_10_bit(path):
    frames = converted(pictures(), "yuv420p10le", dst_color_range=ColorRange.JPEG)
    return encode(path, frames, color_range=ColorRange.JPEG)


def hdr(path):
    return as_hdr(path, pictures((160, 90)), ColorTrc.SMPTE2084)


def interlaced(path):
    fields = np.array(pictures(fps=50))
    fields[::2, 1::2] = fields[1::2, 1::2]
    return encode(path, converted(fields[::2]), options={"flags": "+ildct+ilme"})


def variable_rate(path):
    frames, numbers = converted(pictures()), [n for n in range(150) if n % 5 == 0 or n > 70]
    return encode(path, [frames[n] for n in numbers], times=np.divide(numbers, 25))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("original") / "a.mp4"
    return fingerprint(encode(path, converted(film(1, 10))), threads=1)


@pytest.mark.parametrize(
    "render", [turned, anamorphic, full_range_10_bit, hdr, interlaced, variable_rate]
)
def test_it_matches_its_original(original, tmp_path, render):
    (segment,) = compare(fingerprint(render(tmp_path / "a.mp4"), threads=1), original).segments
    ends = segment.query_start, segment.query_end, segment.reference_start, segment.reference_end
    assert ends == pytest.approx((0, 6, 2, 8), abs=0.3)
    assert not {"rotated", "mirrored"} & set(segment.edits)
