"""A damaged file gives what it can and is marked; a healthy one is never marked."""

import random
from types import SimpleNamespace

import av
import numpy as np
import pytest

from tests.remuxing import SIZE, add_silence, encode, lateness, overwrite, read, remux, truncate
from tests.videos import make_video
from vidsim.errors import InputError
from vidsim.video.decoder import Effort

FAST_START = {"options": {"movflags": "+faststart"}}


@pytest.mark.parametrize("effort", Effort)
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("a.mkv", {}),
        ("a.flv", {}),
        ("a.ts", {}),
        ("a.mp4", FAST_START),
        ("a.mp4", {"options": {"movflags": "frag_keyframe+empty_moov"}}),
    ],
)
def test_a_file_that_is_cut_short(original, tmp_path, name, opening, threads, effort):
    reading = read(truncate(remux(original, tmp_path / name, **opening), 0.45), effort, threads)
    assert "cut short" in reading.info.damage
    assert 1 < reading.info.duration < 2.5
    assert np.median(abs(lateness(reading))) < 0.1


@pytest.mark.parametrize(("name", "codec"), [("a.avi", "mpeg4"), ("a.wmv", "wmv2")])
def test_an_older_file_that_is_cut_short(tmp_path, name, codec):
    path = make_video(tmp_path / name, seconds=4, size=SIZE, codec=codec)
    assert "cut short" in read(truncate(path)).info.damage


@pytest.mark.parametrize("noise", [False, True])
@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
def test_decoding_goes_on_after_a_hole(original, tmp_path, suffix, noise):
    reading = read(overwrite(remux(original, tmp_path / f"a{suffix}"), 0.3, 0.45, noise=noise))
    assert reading.info.damage
    assert reading.info.duration == pytest.approx(4)
    assert (reading.times > 3).sum() >= 6
    assert abs(lateness(reading)[reading.times > 3]).max() < 0.05


@pytest.mark.parametrize(("name", "opening"), [("a.mkv", {}), ("a.mp4", FAST_START)])
def test_a_download_whose_end_is_still_zeros(original, tmp_path, name, opening):
    reading = read(overwrite(remux(original, tmp_path / name, **opening), 0.5, 1))
    assert reading.info.damage
    assert reading.info.duration < 2.5


def test_an_alpha_channel_beside_the_packets_is_no_hole(tmp_path):
    noise = np.random.default_rng(1).integers(0, 256, (4, 128, 128, 4), np.uint8)
    frames = [
        av.VideoFrame.from_ndarray(each, "rgba").reformat(format="yuva420p") for each in noise
    ]
    options = {"auto-alt-ref": "0", "b": "9M"}
    path = encode(tmp_path / "a.webm", frames, times=[0, 1, 2, 3], codec="libvpx", options=options)
    assert read(path).info.damage is None


def test_an_avi_that_was_written_to_a_pipe_is_healthy(tmp_path):
    with (tmp_path / "a.avi").open("wb") as file:
        video = make_video(tmp_path / "b.avi", seconds=2, size=SIZE, codec="mpeg4")
        remux(video, SimpleNamespace(write=file.write), format="avi")
    assert read(tmp_path / "a.avi").info.damage is None


def test_a_codec_that_changes(original, tmp_path):
    other = make_video(tmp_path / "2.ts", seconds=2, size=SIZE, codec="mpeg2video")
    path = remux(original, tmp_path / "1.ts")
    path.write_bytes(path.read_bytes() + other.read_bytes())
    reading = read(path)
    assert reading.info.damage
    assert reading.times[-1] > 3.7


def test_a_file_of_which_no_frame_decodes(original, tmp_path):
    path = remux(original, tmp_path / "a.mp4", **FAST_START)
    start = path.read_bytes().index(b"mdat") + 4
    with pytest.raises(InputError, match="no frame"):
        read(overwrite(path, (start + 0.5) / path.stat().st_size, 1))


def test_a_recording_that_begins_between_key_frames_is_healthy(original, tmp_path):
    path = remux(original, tmp_path / "a.ts")
    data = path.read_bytes()
    path.write_bytes(data[len(data) // 188 // 8 * 188 :])
    reading = read(path)
    assert reading.info.damage is None
    assert reading.times[-1] - reading.times[0] > 2.8


def ogg(tmp_path, *, empty_video=(), empty_sound=()):
    """2 s of VP8 and Vorbis, in which the packets with some numbers are empty."""
    video = make_video(tmp_path / "v.webm", seconds=2, size=SIZE, codec="libvpx")
    with av.open(tmp_path / "s.ogg", "w") as container:
        add_silence(container, 2, "vorbis")
    with av.open(tmp_path / "a.ogg", "w") as new, av.open(video) as a, av.open(container.name) as b:
        streams = [new.add_stream_from_template(old.streams[0]) for old in (a, b)]
        for old, stream, emptied in zip((a, b), streams, (empty_video, empty_sound), strict=True):
            for number, packet in enumerate(packet for packet in old.demux() if packet.size):
                copy = av.Packet() if number in emptied else packet
                copy.pts, copy.dts, copy.time_base = packet.pts, packet.dts, packet.time_base
                copy.stream = stream
                new.mux(copy)
    return tmp_path / "a.ogg"


def test_demuxing_resumes_after_errors_in_the_sound(tmp_path):
    path = ogg(tmp_path, empty_sound={5, 6})
    with av.open(path) as container, pytest.raises(av.InvalidDataError):
        list(container.demux(video=0))
    reading = read(path)
    assert (reading.info.damage, reading.info.duration) == (None, pytest.approx(2, abs=0.05))


def test_empty_packets_hold_the_picture(tmp_path):
    reading = read(ogg(tmp_path, empty_video=range(20, 30)))
    assert (reading.info.damage, reading.info.duration) == (None, pytest.approx(2, abs=0.05))
    assert np.diff(reading.times).max() == pytest.approx(11 / 25, abs=0.05)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts", ".flv"])
def test_random_damage_gives_frames_or_an_input_error(original, tmp_path, suffix):
    path = remux(original, tmp_path / f"a{suffix}")
    healthy, chance = path.read_bytes(), random.Random(suffix)
    for trial in range(25):
        data = bytearray(healthy)
        for _ in range(10):  # Half of it at the ends, where the headers are.
            at = chance.choice([chance.randrange(-1500, 800), chance.randrange(len(data))])
            data[at] = chance.randrange(256)
        path.write_bytes(data)
        try:
            reading = read(path, list(Effort)[trial % 3])
        except InputError:
            continue
        assert (np.diff(reading.times) > 0).all()
        assert 0 <= reading.times[0] <= reading.times[-1] <= reading.info.duration
