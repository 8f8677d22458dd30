"""A video that is decoded in several parts at once gives the pictures that one decoder would."""

import av
import numpy as np
import pytest

from tests.remuxing import SIZE, overwrite, read, remux, truncate
from tests.videos import make_video
from vidsim.video import lanes
from vidsim.video.decoder import Effort
from vidsim.video.h264 import Restarts


def filmed(path, parameters="", seconds=6):
    options = {"x264-params": f"keyint=30:scenecut=0:ref=3:{parameters}"}
    return make_video(path, seconds=seconds, size=SIZE, options=options)


def restarts(path):
    with av.open(path) as container:
        found = Restarts(container.streams.video[0])
        packets = (packet for packet in container.demux(video=0) if packet.size)
        return [n for n, packet in enumerate(packets) if found.possible and found.at(packet)]


def assert_same_in_lanes(path, effort=Effort.ENOUGH):
    alone, together = read(path, effort), read(path, effort, threads=3)
    assert np.array_equal(alone.times, together.times)
    assert np.array_equal(alone.frames, together.frames)
    assert alone.info == together.info


@pytest.mark.parametrize("effort", Effort)
@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_every_closed_group_can_begin_a_lane(tmp_path, suffix, effort):
    path = filmed(tmp_path / f"a{suffix}")
    assert restarts(path) == [0, 30, 60, 90, 120]
    assert_same_in_lanes(path, effort)


@pytest.mark.parametrize("parameters", ["open-gop=1:b-adapt=0", "intra-refresh=1:ref=1"])
def test_a_key_frame_that_leans_on_earlier_frames_begins_none(tmp_path, parameters):
    path = filmed(tmp_path / "a.mp4", parameters)
    assert restarts(path) == [0]
    assert_same_in_lanes(path)


def test_a_broadcast_stream_has_one_lane(tmp_path):
    assert restarts(filmed(tmp_path / "a.ts")) == []


def test_parameters_that_change_on_the_way_reach_every_lane(tmp_path):
    parts = filmed(tmp_path / "a.ts", seconds=3), filmed(tmp_path / "b.ts", "cabac=0", seconds=3)
    (joined := tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    later = [0]

    def retime(number, seconds):
        later[0] = later[0] if number is None else 3 * (number >= 75)
        return seconds + later[0]

    path = remux(joined, tmp_path / "joined.mp4", retime=retime)
    assert read(path, threads=3).info.damage is None
    assert_same_in_lanes(path)


def test_runs_too_long_to_wait_for_are_handed_on_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(lanes, "_PIECE", 50_000)
    monkeypatch.setattr(lanes, "_MOST_AHEAD", 200_000)
    assert_same_in_lanes(filmed(tmp_path / "a.mp4"))


def test_every_lane_turns_its_pictures_upright(tmp_path):
    def turn(container, stream):
        stream.set_display_rotation(90)

    path = remux(filmed(tmp_path / "a.mp4"), tmp_path / "b.mp4", prepare=turn)
    assert read(path, threads=3).info.width == SIZE[1]
    assert_same_in_lanes(path)


@pytest.mark.parametrize(
    "harm", [truncate, lambda path: overwrite(path, 0.4, 0.5, noise=True)], ids=["cut", "noise"]
)
def test_damage_in_any_lane_is_reported(tmp_path, harm):
    assert read(harm(filmed(tmp_path / "a.mkv")), threads=3).info.damage
