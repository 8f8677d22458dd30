"""Properties of the repair of timestamps."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidsim.video.timeline import BREAK, LOOKAHEAD, Stamp, Timeline

STEP = 0.04
origins = st.integers(-100_000, 100_000)
runs_of_b_frames = st.lists(st.integers(0, 7), min_size=40, max_size=60)


def place(stamps, origin=0, *, broadcast=False):
    timeline = Timeline(origin, broadcast=broadcast)
    times = [timeline.place(s, stamps[n + 1 : n + 1 + LOOKAHEAD]) for n, s in enumerate(stamps)]
    return times, timeline


def decoding_order(runs):
    """Frame numbers, with each run of B-frames after the frame that ends it."""
    order = [0]
    for run in runs:
        order += [len(order) + run, *range(len(order), len(order) + run)]
    return order


def stamps_of(times, origin=0, step=STEP):
    return [Stamp(origin + time, step, key=number == 0) for number, time in enumerate(times)]


@given(runs_of_b_frames, origins, st.sampled_from([1 / 240, STEP, 1]), st.booleans())
def test_healthy_times_are_only_moved_to_start_at_zero(runs, origin, step, broadcast):
    truth = [number * step for number in decoding_order(runs)]
    times, timeline = place(stamps_of(truth, origin, step), origin, broadcast=broadcast)
    assert times == pytest.approx(truth, abs=1e-6)
    assert timeline.end == pytest.approx(len(truth) * step)
    assert not timeline.splices


@given(runs_of_b_frames, st.dictionaries(st.integers(1, 20), st.floats(0, 3600), max_size=5))
def test_holds_of_any_length_are_kept(runs, holds):
    order = decoding_order(runs)
    truth = [n * STEP + sum(hold for at, hold in holds.items() if at <= n) for n in order]
    assert place(stamps_of(truth))[0] == pytest.approx(truth)


@given(runs_of_b_frames, st.integers(1, 35), st.floats(40, 1e9), st.sampled_from([-1, 1]))
def test_a_wild_stamp_moves_no_other(runs, wild, leap, sign):
    truth = [number * STEP for number in decoding_order(runs)]
    times, timeline = place(stamps_of([t + sign * leap * (n == wild) for n, t in enumerate(truth)]))
    assert times.pop(wild) == pytest.approx(truth.pop(wild), abs=9 * STEP)
    assert times == pytest.approx(truth)
    assert not timeline.splices


@given(runs_of_b_frames, runs_of_b_frames, st.floats(-1e5, -1.5) | st.floats(BREAK + 1, 1e5))
def test_joined_recordings_follow_one_another(first, second, jump):
    a, b = ([number * STEP for number in decoding_order(runs)] for runs in (first, second))
    join = len(a) * STEP
    times, timeline = place(stamps_of(a) + stamps_of(b, join + jump), broadcast=True)
    assert times == pytest.approx([*a, *(join + time for time in b)], abs=1e-6)
    assert timeline.splices == pytest.approx([join])


@given(st.lists(st.floats(0.001, 2), max_size=50))
def test_without_stamps_the_durations_add_up(durations):
    times, timeline = place([Stamp(None, duration) for duration in durations])
    assert times == pytest.approx([sum(durations[:n]) for n in range(len(durations))])
    assert timeline.end == pytest.approx(sum(durations))


@given(
    st.lists(st.builds(Stamp, st.none() | st.floats(-1e9, 1e9), st.just(STEP), st.booleans())),
    st.booleans(),
)
def test_any_stamps_at_all_give_times_within_the_video(stamps, broadcast):
    times, timeline = place(stamps, broadcast=broadcast)
    assert all(math.isfinite(time) and -1 <= time < timeline.end for time in times)
