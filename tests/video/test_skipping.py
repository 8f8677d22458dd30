"""What is left undecoded, and the gaps that this leaves."""

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.remuxing import SIZE, difference, read
from tests.videos import make_video
from vidsim.video import decoder, skipping
from vidsim.video.decoder import Effort
from vidsim.video.packets import Cue

X265 = "log-level=none:pools=none:keyint=30:bframes=7:b-adapt=0:rc-lookahead=10"
ENCODINGS = {
    "one-reference.mp4": {"options": {"x264-params": "keyint=40:b-adapt=0"}},
    "pyramid.mp4": {"options": {"x264-params": "ref=4:keyint=40:b-adapt=0"}},
    "long-runs.mp4": {"options": {"x264-params": "ref=4:bframes=16:b-adapt=0"}},
    "flat-runs.mp4": {"options": {"x264-params": "bframes=16:b-adapt=0:b-pyramid=none"}},
    "open.ts": {"options": {"x264-params": "ref=3:open-gop=1:keyint=30:b-adapt=0"}},
    "phone.mp4": {"options": {"x264-params": "bframes=0:keyint=25"}},
    "refresh.mkv": {"options": {"x264-params": "bframes=0:intra-refresh=1:keyint=25"}},
    "intra.mov": {"options": {"x264-params": "keyint=1"}},
    "hevc.mp4": {"codec": "libx265", "options": {"preset": "ultrafast", "x265-params": X265}},
    "vp9.webm": {"codec": "libvpx-vp9", "options": {"cpu-used": "8", "g": "30"}},
    "mpeg2.ts": {"codec": "mpeg2video", "options": {"bf": "2"}},
}


@pytest.fixture
def large(monkeypatch):
    """Small pictures are treated as large ones."""
    monkeypatch.setattr(decoder, "_LARGE", 0)
    monkeypatch.setattr(decoder, "_DRIFT_PIXELS", 0)


def gaps(reading):
    return np.diff([0, *reading.times, reading.info.duration])


@pytest.mark.usefixtures("large")
@pytest.mark.parametrize("name", ENCODINGS)
def test_skipping_leaves_true_frames_and_short_gaps_on_any_number_of_threads(tmp_path, name):
    path = make_video(tmp_path / name, seconds=4, **ENCODINGS[name])
    full = read(path, Effort.EVERYTHING)
    assert len(full.times) == 100
    for effort, most, gap in [(Effort.ENOUGH, 60, 0.25), (Effort.QUICK, 5, 5.1)]:
        reading, threaded = read(path, effort), read(path, effort, threads=2)
        assert len(reading.times) <= most
        assert gaps(reading).max() <= gap
        assert reading.info == threaded.info == full.info
        same_times = full.frames[np.searchsorted(full.times, reading.times)]
        assert difference(reading.frames, same_times).max() < 7
        assert np.array_equal(reading.times, threaded.times)
        assert np.array_equal(reading.frames, threaded.frames)


@pytest.mark.parametrize(
    "options",
    [{}, {"error-resilient": "1"}, {"auto-alt-ref": "1", "lag-in-frames": "16"}, {"aq-mode": "3"}],
    ids=str,
)
def test_vp9_without_its_filter_shows_nearly_the_same_pictures(tmp_path, monkeypatch, options):
    options = {"cpu-used": "5", "crf": "40", **options}
    path = make_video(tmp_path / "a.webm", seconds=2, codec="libvpx-vp9", options=options)
    filtered = read(path)
    monkeypatch.setattr(decoder, "_LARGE", 0)
    bare = read(path)
    same_times = filtered.frames[np.searchsorted(filtered.times, bare.times)]
    assert bare.info.damage is None
    assert 0 < difference(bare.frames, same_times).max() < 3


def test_vp9_keeps_its_filter_far_from_a_key_frame(tmp_path, monkeypatch):
    options = {"cpu-used": "8", "g": "9999"}
    path = make_video(
        tmp_path / "a.webm", seconds=9, size=SIZE, codec="libvpx-vp9", options=options
    )
    filtered = read(path)
    monkeypatch.setattr(decoder, "_LARGE", 0)
    early = np.searchsorted(filtered.times, 8.9 - skipping.UNFILTERED)
    assert np.array_equal(read(path).frames[:early], filtered.frames[:early])


def test_a_quick_pass_decodes_only_key_frames_where_they_are_dense(original):
    assert read(original, Effort.QUICK).times.tolist() == [0, 1, 2, 3]


def test_a_quick_pass_bridges_key_frames_that_are_far_apart(tmp_path):
    options = {"x264-params": "keyint=200:scenecut=0"}
    reading = read(
        make_video(tmp_path / "a.mp4", seconds=12, size=SIZE, options=options), Effort.QUICK
    )
    assert gaps(reading).max() <= skipping.QUICK_GAP
    assert reading.times[reading.times > 3.2].tolist() == [8]


def test_frames_that_are_all_marked_as_key_frames_but_are_not(tmp_path):
    path = make_video(tmp_path / "a.mp4", seconds=4, size=SIZE, options={"bf": "0"})
    healthy = read(path)
    path.write_bytes(path.read_bytes().replace(b"stss", b"free"))
    assert np.array_equal(read(path).frames, healthy.frames)


@given(
    st.lists(st.tuples(st.integers(0, 16), st.booleans()), min_size=1, max_size=40),
    st.sampled_from([12, 24, 30, 60, 240]),
)
def test_no_plan_opens_a_long_gap(runs, rate):
    cues = [Cue(av.Packet(1000), 0, key=True)]
    for run, key in runs:
        count = len(cues)
        cues.append(Cue(av.Packet(1000 if key else 10), (count + run) / rate, key))
        cues += [Cue(av.Packet(1), (count + n) / rate, key=False) for n in range(run)]
    plan = skipping.without_b_frames(skipping.groups(cues))
    plan = skipping.without_tails(skipping.without_spare_key_frames(plan))
    decoded = sorted(cue.time for group in plan for cue in group if not cue.skip)
    assert (decoded[0], decoded[-1]) == (0, (len(cues) - 1) / rate)
    assert np.diff([0, *decoded]).max() <= skipping.MAX_GAP
