import json
import tracemalloc
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidsim.config.settings import FingerprintSettings
from vidsim.fingerprints.extraction import fingerprint
from vidsim.shots import collector
from vidsim.shots.collector import ShotCollector
from vidsim.video.synthetic import cuts, film

FPS = 12
DEFAULT = FingerprintSettings()
PAPER = FingerprintSettings(histogram="paper", detector="paper", ica_dimensions=2)


@cache
def frames_of(seed, seconds, fps=FPS):
    return np.array(list(film(seed, seconds, fps=fps, size=(64, 64))))


def shot(seed, fps=FPS):
    """Two seconds with no cut."""
    return frames_of(seed, 2, fps)


def black(count):
    return np.zeros((count, 64, 64, 3))


def ramp(count):
    return np.linspace(0, 1, count + 2)[1:-1, None, None, None]


def collect(*parts, settings=DEFAULT, fps=FPS, batch=50):
    frames = np.concatenate(parts).clip(0, 255).astype(np.uint8)
    times = np.arange(len(frames)) / fps
    found = ShotCollector(settings)
    for first in range(0, len(frames), batch):
        found.add(times[first : first + batch], frames[first : first + batch])
    return found.finish(len(frames) / fps)


def boundaries(*parts, **how):
    shots, _ = collect(*parts, **how)
    return shots.bounds[1:-1].tolist(), shots.gradual[1:].tolist()


def near(*times):
    return pytest.approx(list(times), abs=0.2)


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("channels", [[0, 1, 2], [1, 1, 1]], ids=["colour", "grey"])
def test_cuts(seed, channels):
    times, gradual = boundaries(frames_of(seed, 20)[..., channels])
    assert times == pytest.approx(list(cuts(seed, 19.9)), abs=1 / FPS)
    assert not any(gradual)


def test_the_papers_detector_finds_cuts_but_not_in_grey():
    frames = np.concatenate([shot(1), shot(2), shot(3)])
    assert boundaries(frames, settings=PAPER)[0] == near(2, 4)
    assert boundaries(frames[..., [1, 1, 1]], settings=PAPER) == ([], [])


@pytest.mark.parametrize(("length", "settings"), [(6, DEFAULT), (12, DEFAULT), (6, PAPER)])
def test_a_dissolve_is_placed_at_its_middle(length, settings):
    a, b = shot(1), shot(2)
    blend = a[-length:] * ramp(length)[::-1] + b[:length] * ramp(length)
    times, gradual = boundaries(a[:-length], blend, b[length:], settings=settings)
    assert (times, gradual) == (near(2 - length / 2 / FPS), [True])


def test_a_dissolve_from_a_title_on_black_is_no_cut():
    title = black(24)
    title[:, 28:36, 16:48] = 255
    blend = title[:12] * ramp(12)[::-1] + shot(2)[:12] * ramp(12)
    assert boundaries(title, blend, shot(2)[12:]) == (near(2.5), [True])


@pytest.mark.parametrize("level", [0, 255])
@pytest.mark.parametrize(("held", "expected"), [(0, [2]), (3, [2.1]), (24, [1.75, 4.25])])
def test_a_fade_is_one_boundary_unless_its_blank_is_held(level, held, expected):
    a, b = shot(1) - float(level), shot(2) - float(level)
    parts = a[:-6], a[-6:] * ramp(6)[::-1], black(held), b[:6] * ramp(6), b[6:]
    assert boundaries(np.concatenate(parts) + level) == (near(*expected), [True] * len(expected))


def test_fading_in_at_the_start_and_out_at_the_end_is_no_boundary():
    a = shot(1)
    parts = black(9), a[:6] * ramp(6), a[6:-6], a[-6:] * ramp(6)[::-1], black(9)
    assert boundaries(*parts) == ([], [])


def test_cuts_to_and_from_black():
    assert boundaries(shot(1), black(24), shot(2)) == ([2, 4], [False, False])


@pytest.mark.parametrize(("fps", "length"), [(12, 1), (12, 3), (25, 4), (60, 10)])
@pytest.mark.parametrize("light", [90, 255, -255])
def test_a_flash_is_no_boundary(fps, length, light):
    frames = shot(1, fps).astype(int)
    frames[fps : fps + length] += light
    assert boundaries(frames, shot(2, fps), fps=fps) == ([2], [False])


def test_frames_seconds_apart():
    frames = [shot(seed)[n] for seed, n in [(1, 0), (1, 23), (2, 0), (3, 0), (3, 23), (4, 0)]]
    assert boundaries(frames, fps=0.5)[0] == [4, 6, 10]


@pytest.mark.parametrize("settings", [DEFAULT, PAPER], ids=["default", "paper"])
@pytest.mark.parametrize(
    "frames",
    [shot(1)[:1], shot(1)[:2], black(30), shot(1)[[0] * 30]],
    ids=["1", "2", "black", "still"],
)
def test_next_to_nothing_is_one_shot(frames, settings):
    shots, key_frames = collect(frames, settings=settings)
    assert shots.bounds.tolist() == [0, len(frames) / FPS]
    assert shots.histograms.sum(axis=1) == pytest.approx([1])
    assert key_frames.histograms.shape == (1, 78)


@pytest.mark.filterwarnings("error")
@given(
    steps=st.lists(
        st.tuples(st.sampled_from([0.002, 0.08, 0.3, 900]), st.integers(0, 4), st.floats(0, 3)),
        min_size=1,
        max_size=30,
    ),
    settings=st.sampled_from([DEFAULT, PAPER, FingerprintSettings(ica_dimensions=32)]),
)
def test_any_frames_at_any_times_give_sound_shots(steps, settings):
    times = np.cumsum([gap for gap, _, _ in steps], dtype=float)
    frames = np.uint8([(shot(seed)[0] * gain).clip(0, 255) for _, seed, gain in steps])
    found = ShotCollector(settings)
    found.add(times, frames)
    shots, key_frames = found.finish(times[-1] + 0.1)
    assert (np.diff(shots.bounds) > 0).all()
    assert shots.histograms.sum(axis=1) == pytest.approx(1)
    assert np.histogram(key_frames.times, shots.bounds)[0].all()


def test_every_shot_has_a_key_frame_and_a_changing_one_has_more():
    tint = 1 + ramp(120) * [0.8, -0.7, 0]
    shots, key_frames = collect(shot(1)[[0] * 120] * tint, shot(2)[[0] * 120])
    assert shots.bounds.tolist() == [0, 10, 20]
    changing, steady = np.histogram(key_frames.times, shots.bounds)[0]
    assert changing > 2
    assert steady == 1


@pytest.mark.parametrize("settings", [DEFAULT, PAPER], ids=["default", "paper"])
def test_batching_makes_no_difference(settings):
    frames = np.tile(frames_of(1, 20), (4, 1, 1, 1))
    assert len(frames) > collector.WINDOW + collector.MARGIN
    first, *others = (collect(frames, settings=settings, batch=n) for n in (7, 64, len(frames)))
    for other in others:
        for ours, theirs in zip(first, other, strict=True):
            np.testing.assert_equal(vars(ours), vars(theirs))


@pytest.mark.parametrize("offset", [-1, 0, 1, collector.MARGIN])
def test_a_cut_at_the_edge_of_a_window_is_found_once(offset):
    count = collector.WINDOW + offset
    assert boundaries(shot(1)[[0] * count], shot(2)[[0] * 99])[0] == [count / FPS]


def test_memory_does_not_grow_with_the_frames():
    frames, found, held = frames_of(1, 20), ShotCollector(DEFAULT), []
    collect(frames)  # The imports are not the collector's.
    tracemalloc.start()
    for repeat in range(24):
        found.add(20 * repeat + np.arange(len(frames)) / FPS, frames)
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert max(held[16:]) < 1.3 * max(held[:8])


def test_real_films(footage):
    hits = total = 0
    for name, labels in json.loads((footage / "cuts.json").read_text()).items():
        found = fingerprint(next(footage.rglob(name))).shots.bounds[1:-1]
        hits += sum(abs(found - label).min() <= 0.25 for label in labels)
        total += len(found) + len(labels)
    assert 2 * hits / total >= 0.95
