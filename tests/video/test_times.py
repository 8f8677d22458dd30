"""Frames get the times at which a player shows them."""

from fractions import Fraction

import av
import numpy as np
import pytest

from tests.remuxing import SIZE, add_silence, converted, difference, encode, lateness, read, remux
from tests.videos import make_video
from vidsim.video.decoder import Effort
from vidsim.video.stills import frames_at
from vidsim.video.synthetic import film

FRAME = 0.041


def assert_whole(path, *, late=0, tolerance=FRAME):
    """The file is 4 s of film 1, sampled densely and on time."""
    reading = read(path)
    assert reading.info.damage is None
    assert reading.info.duration == pytest.approx(4 + late, abs=tolerance)
    assert abs(lateness(reading) - late).max() <= tolerance
    assert np.diff([late, *reading.times, 4 + late]).max() <= 0.26
    return reading


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("h264.mp4", {}),
        ("h264.flv", {}),
        ("h264.ts", {}),
        ("hevc.mkv", {"codec": "libx265", "options": {"x265-params": "log-level=none:pools=none"}}),
        ("vp8.webm", {"codec": "libvpx", "options": {"cpu-used": "8"}}),
        ("vp9.webm", {"codec": "libvpx-vp9", "options": {"cpu-used": "8"}}),
        ("av1.mp4", {"codec": "libsvtav1", "options": {"preset": "11", "svtav1-params": "lp=1"}}),
        ("mpeg2.mpg", {"codec": "mpeg2video", "options": {"bf": "2"}}),
        ("mpeg2.mxf", {"codec": "mpeg2video", "options": {"bf": "2"}}),
        ("mpeg4.avi", {"codec": "mpeg4", "options": {"bf": "2"}}),
        ("wmv2.wmv", {"codec": "wmv2"}),
        ("mjpeg.mov", {"codec": "mjpeg", "pixel_format": "yuvj420p"}),
        ("prores.mov", {"codec": "prores", "pixel_format": "yuv422p10le"}),
        ("ffv1.nut", {"codec": "ffv1"}),
        ("raw.y4m", {"codec": "rawvideo"}),
        ("palette.gif", {"codec": "gif", "pixel_format": "rgb8"}),
        ("animated.webp", {"codec": "libwebp_anim", "options": {"compression_level": "0"}}),
    ],
)
def test_every_container_and_codec(tmp_path, name, encoding):
    reading = assert_whole(make_video(tmp_path / name, seconds=4, size=SIZE, **encoding))
    assert (reading.info.width, reading.info.height, reading.info.frame_rate) == (*SIZE, 25)


@pytest.mark.parametrize(
    ("suffix", "offset"), [(".mkv", 100), (".ts", 100), (".mkv", 200_000), (".ts", 95_441)]
)
def test_a_clock_that_starts_late_or_wraps(original, tmp_path, suffix, offset):
    assert_whole(remux(original, tmp_path / f"a{suffix}", retime=lambda _, time: time + offset))


def test_video_that_starts_after_the_sound_and_ends_before_it(original, tmp_path):
    def prepare(container, stream):
        add_silence(container, 9)

    path = remux(original, tmp_path / "a.mkv", retime=lambda _, time: time + 1, prepare=prepare)
    assert_whole(path, late=1, tolerance=0.07)


def test_no_duration_in_the_header(original, tmp_path):
    assert_whole(remux(original, tmp_path / "live.mkv", options={"live": "1"}))


def test_an_edit_list_hides_the_start(original, tmp_path):
    reading = read(remux(original, tmp_path / "a.mp4", retime=lambda _, time: time - 1.48))
    assert reading.info.duration == pytest.approx(2.52)
    assert reading.info.damage is None
    assert reading.times[0] <= 0.1
    assert abs(lateness(reading) + 1.48).max() <= FRAME


def test_b_frames_in_avi(tmp_path):
    assert_whole(make_video(tmp_path / "b.avi", seconds=4, size=SIZE), tolerance=2 * FRAME)


def test_a_raw_mpeg2_stream(tmp_path):
    path = make_video(tmp_path / "a.m2v", seconds=4, size=SIZE, codec="mpeg2video")
    assert_whole(path, tolerance=2 * FRAME)


def test_packed_b_frames(tmp_path):
    """DivX puts a B-frame in the packet of the frame before it, and a stub in its own."""
    plain = make_video(tmp_path / "a.avi", seconds=4, size=SIZE, codec="mpeg4", options={"bf": "1"})
    picture, stub = b"\0\0\1\xb6", b"\0\0\1\xb6\x50\x4f"
    with av.open(plain) as old, av.open(tmp_path / "packed.avi", "w") as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        packets = [(bytes(p), p.is_keyframe) for p in old.demux() if p.size]
        datas = [data for data, _ in packets]
        for number, data in enumerate(datas):
            if data.partition(picture)[2][0] >> 6 == 2:
                datas[number - 1 : number + 1] = datas[number - 1] + data, stub
        datas[0] = datas[0].replace(picture, b"\0\0\1\xb2DivX503b1393p" + picture, 1)
        for number, (data, (_, key)) in enumerate(zip(datas, packets, strict=True)):
            packet = av.Packet(data)
            packet.stream, packet.time_base, packet.is_keyframe = stream, Fraction(1, 25), key
            packet.pts = packet.dts = number
            new.mux(packet)
    assert_whole(tmp_path / "packed.avi", tolerance=2 * FRAME)


def test_a_raw_stream_has_no_timestamps(tmp_path):
    reading = read(make_video(tmp_path / "raw.h264", seconds=4, fps=10, size=SIZE))
    assert reading.info.frame_rate == 10
    assert reading.info.duration == pytest.approx(4)
    assert abs(lateness(reading, fps=10)).max() < 0.01


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
@pytest.mark.parametrize("resumes", [60, 98])
def test_the_picture_that_is_held_is_kept(tmp_path, suffix, resumes):
    frames = converted(film(1, 4, size=SIZE))
    numbers = [*range(24), *range(resumes, 100)]
    path = encode(
        tmp_path / f"a{suffix}", [frames[n] for n in numbers], times=np.divide(numbers, 25)
    )
    reading = read(path)
    assert reading.times[reading.times < 2][-1] == pytest.approx(23 / 25)
    assert reading.times[reading.times > 2][0] == pytest.approx(resumes / 25)
    assert abs(lateness(reading)).max() <= FRAME
    assert reading.info.damage is None


def test_a_slide_show_with_b_frames(tmp_path):
    path = make_video(tmp_path / "a.mp4", seconds=40, fps=1, size=SIZE, options={"b_strategy": "0"})
    reading = read(path)
    assert reading.times.tolist() == list(range(40))
    assert (reading.info.duration, reading.info.splices) == (40, ())


@pytest.mark.parametrize("wild", [1, 40, 41, 50, 93])
@pytest.mark.parametrize("leap", [64, 500_000])
def test_one_wild_timestamp(original, tmp_path, wild, leap):
    path = remux(original, tmp_path / "a.mkv", retime=lambda n, time: time + leap * (n == wild))
    assert_whole(path, tolerance=0.17)


@pytest.mark.parametrize("effort", [Effort.ENOUGH, Effort.QUICK])
@pytest.mark.parametrize(("offset", "stream_id"), [(0, "256"), (100, "256"), (4, "512")])
def test_joined_recordings(original, tmp_path, offset, stream_id, effort):
    first = remux(original, tmp_path / "1.ts", retime=lambda _, time: time + 1)
    second = remux(
        original,
        tmp_path / "2.ts",
        retime=lambda _, time: time + 1 + offset,
        options={"mpegts_start_pid": stream_id},
    )
    (tmp_path / "joined.ts").write_bytes(first.read_bytes() + second.read_bytes())
    reading = read(tmp_path / "joined.ts", effort)
    assert reading.info.duration == pytest.approx(8, abs=FRAME)
    assert reading.info.splices == pytest.approx(() if offset == 4 else (4,))
    assert reading.info.damage is None
    assert reading.times[-1] > 6.9
    assert abs(lateness(reading) - 4 * (reading.times > 3.99)).max() <= FRAME


def test_source_timecode(original, tmp_path):
    def prepare(container, stream):
        stream.metadata["timecode"] = "01:00:00:00"

    assert read(remux(original, tmp_path / "a.mov", prepare=prepare)).info.timecode == "01:00:00:00"


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts", ".flv"])
def test_stills_show_the_frame_on_the_screen(original, tmp_path, suffix):
    path = remux(original, tmp_path / f"a{suffix}")
    with av.open(original) as container:
        truth = np.array([f.to_ndarray(format="rgb24", threads=1) for f in container.decode()])
    stills = frames_at(path, [2.5, 0, 0.99, 1, 3.3, 99, 2.5], height=SIZE[1])
    assert [difference(truth, still).argmin() for still in stills] == [62, 0, 24, 25, 82, 99, 62]
