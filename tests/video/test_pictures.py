"""Frames come out upright, and in the colours that a player shows."""

import struct
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from av.bitstream import BitStreamFilterContext
from av.video.reformatter import ColorRange, ColorTrc

from tests.remuxing import (
    SIZE,
    as_hdr,
    converted,
    difference,
    encode,
    lateness,
    read,
    remux,
    shrunk,
)
from tests.videos import make_video
from vidsim.errors import InputError
from vidsim.video.images import read_image
from vidsim.video.stills import frames_at
from vidsim.video.synthetic import film

PICTURE = next(film(1, 1, size=(320, 192)))
CLOSE = 3  # Grey levels, on average.


def error(path, picture=PICTURE):
    return difference(read(path).frames[0], shrunk(picture))


def filtered(source, target, description):
    with av.open(source) as old, av.open(target, "w") as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        change = BitStreamFilterContext(description, old.streams.video[0], stream)
        for packet in old.demux():
            for changed in change.filter(packet if packet.size else None):
                changed.stream = stream
                new.mux(changed)
    return target


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_the_display_matrix_is_obeyed(original, tmp_path, turns, mirrored):
    def prepare(container, stream):
        stream.set_display_rotation(90 * turns, hflip=mirrored)

    path = remux(original, tmp_path / "a.mp4", prepare=prepare)
    shown = np.rot90(next(film(1, 1, size=SIZE)), turns)[:, :: -1 if mirrored else 1]
    info = read(path).info
    assert (info.height, info.width) == shown.shape[:2]
    assert error(path, shown) < 2 * CLOSE
    assert difference(frames_at(path, [0], height=len(shown))[0], shown) < 2 * CLOSE


def test_an_orientation_that_only_the_first_frame_carries(original, tmp_path):
    tag = "h264_metadata=display_orientation=insert:flip=horizontal"
    mirrored = read(filtered(original, tmp_path / "a.mp4", tag)).frames
    assert np.array_equal(mirrored[:, :, ::-1], read(original).frames)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
def test_pixels_that_are_not_square(tmp_path, suffix):
    path = encode(
        tmp_path / f"a{suffix}", converted([PICTURE] * 5), sample_aspect_ratio=Fraction(3, 2)
    )
    info = read(path).info
    assert (info.width, info.height) == (480, 192)
    assert frames_at(path, [0], height=96)[0].shape == (96, 240, 3)


def test_a_size_that_changes(tmp_path):
    large = make_video(tmp_path / "1.ts", seconds=2, size=(640, 384))
    small = make_video(tmp_path / "2.ts", seconds=2, start=2, size=SIZE)
    (tmp_path / "both.ts").write_bytes(large.read_bytes() + small.read_bytes())
    reading = read(tmp_path / "both.ts")
    assert (reading.info.duration, reading.info.damage) == (pytest.approx(4), None)
    assert abs(lateness(reading)).max() < 0.05


@pytest.mark.parametrize(("height", "ripple"), [(512, 1), (1080, 10)])
def test_interlaced_fields_are_blended(tmp_path, height, ripple):
    fields = np.zeros((height, 720, 3), np.uint8)
    fields[::2] = 255
    path = encode(tmp_path / "a.mp4", converted([fields]), options={"flags": "+ildct+ilme"})
    assert abs(read(path).frames.mean() - 127) < 2
    assert read(path).frames.std() < ripple


@pytest.mark.parametrize("size", [(321, 241), (643, 1085), (17, 9)])
@pytest.mark.parametrize(
    "pixel_format", ["yuv420p", "yuv410p", "yuv422p10le", "yuv444p16le", "gbrp12le", "bgr0"]
)
def test_odd_sizes_and_deep_colour(tmp_path, size, pixel_format):
    picture = cv2.GaussianBlur(cv2.resize(PICTURE, size), (0, 0), max(2, size[1] / 80))
    path = encode(tmp_path / "a.mkv", converted([picture], pixel_format), codec="ffv1")
    assert error(path, picture) < (CLOSE if size[0] > 64 else 4 * CLOSE)


@pytest.mark.parametrize(("codec", "scale"), [("libx264", 1), ("libx264", 5), ("libvpx-vp9", 1)])
def test_full_range(tmp_path, codec, scale):
    picture = cv2.resize(PICTURE, None, fx=scale, fy=scale)
    frames = converted([picture], dst_color_range=ColorRange.JPEG)
    path = encode(tmp_path / "a.mkv", frames, codec=codec, color_range=ColorRange.JPEG)
    assert error(path) < CLOSE


@pytest.mark.parametrize("scale", [1, 5])
def test_bt709(tmp_path, scale):
    frames = converted([cv2.resize(PICTURE, None, fx=scale, fy=scale)], dst_colorspace="ITU709")
    assert error(encode(tmp_path / "a.mkv", frames, codec="ffv1", colorspace=1)) < CLOSE / 2


@pytest.mark.parametrize("matrix", [0, 3, 8, 10, 11, 14, 17, 200])
def test_an_unusual_matrix_tag(original, tmp_path, matrix):
    path = filtered(original, tmp_path / "a.mp4", f"h264_metadata=matrix_coefficients={matrix}")
    assert difference(read(path).frames, read(original).frames).max() < 1


@pytest.mark.parametrize("transfer", [ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67])
def test_hdr_looks_like_its_sdr_original(tmp_path, transfer):
    assert error(as_hdr(tmp_path / "a.mp4", [PICTURE], transfer)) < CLOSE


def test_a_palette(tmp_path):
    palette = np.array([[255, n, 255 - n, 0] for n in range(256)], np.uint8)
    frame = av.VideoFrame.from_ndarray((PICTURE[..., 0].copy(), palette), "pal8")
    path = encode(tmp_path / "a.mov", [frame], codec="png")
    assert error(path, palette[PICTURE[..., 0], 1:]) < CLOSE


def test_invisible_pixels_are_black(tmp_path):
    alpha = np.zeros_like(PICTURE[..., :1])
    alpha[:, 160:] = 255
    frame = av.VideoFrame.from_ndarray(np.dstack([PICTURE, alpha]), "rgba")
    assert error(encode(tmp_path / "a.mov", [frame], codec="png"), PICTURE * (alpha > 0)) < CLOSE


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".bmp", ".tiff", ".avif"])
def test_still_images(tmp_path, suffix):
    path = tmp_path / f"a%d{suffix}"
    path.write_bytes(cv2.imencode(suffix, PICTURE[..., ::-1])[1])
    picture, info = read_image(path)
    assert difference(picture, shrunk(PICTURE)) < CLOSE
    assert (info.width, info.height) == (320, 192)


def test_a_still_image_is_turned_by_its_exif_tag(tmp_path):
    jpeg = cv2.imencode(".jpg", np.rot90(PICTURE)[..., ::-1])[1].tobytes()
    exif = b"Exif\0\0MM" + struct.pack(">HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, 6, 0, 0)
    segment = b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif
    (tmp_path / "a.jpg").write_bytes(jpeg[:2] + segment + jpeg[2:])
    assert difference(read_image(tmp_path / "a.jpg")[0], shrunk(PICTURE)) < CLOSE


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: b"words " * 100, "not an image"),
        (lambda data: data[:20000], "damaged"),
        (lambda data: data[:16] + struct.pack(">II", 30000, 30000) + data[24:], "210 megapixels"),
    ],
)
def test_bad_images_are_refused_in_one_line(tmp_path, capfd, change, cause):
    (tmp_path / "a.png").write_bytes(change(cv2.imencode(".png", PICTURE)[1].tobytes()))
    with pytest.raises(InputError, match=cause):
        read_image(tmp_path / "a.png")
    assert not capfd.readouterr().err
