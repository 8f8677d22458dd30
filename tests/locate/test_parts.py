from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.locate.reels import HEIGHT, WIDTH, cut, flat, noisy, pasted, thumbnails
from vidsim.features.thumbnails import CHUNK, RATE, ThumbnailCollector
from vidsim.locate import borders, hits, timeline, verification
from vidsim.locate.coverage import coverage, unmatched_seconds
from vidsim.locate.descriptors import describe, turn
from vidsim.locate.geometry import ORIENTATIONS, WHOLE, Rect, placing
from vidsim.locate.overlay import Overlay
from vidsim.locate.probes import probes
from vidsim.locate.registration import register
from vidsim.locate.signposts import PLACE_BITS, read_keys, signposts
from vidsim.locate.texture import warp
from vidsim.locate.tracing import Reel, Tracing
from vidsim.progress import unwatched
from vidsim.video.flipbook import COMPACT_BYTES
from vidsim.video.info import SIDE


def greys(frames):
    made = thumbnails(frames)
    return made.read(0, made.count).astype(np.float32)


@pytest.mark.parametrize("way", range(len(ORIENTATIONS)))
def test_turning_a_descriptor_equals_turning_its_window(way):
    frames, whole = greys(cut(2, 0, 1)), np.array([WHOLE], float)
    turned = warp(frames, placing(WHOLE) @ ORIENTATIONS[way], (SIDE, SIDE))
    assert turn(describe(frames, whole), way) == pytest.approx(describe(turned, whole), abs=0.01)


def test_the_second_half_of_the_probes_mirrors_the_first_and_every_way_is_tried():
    frames = greys(cut(2, 0, 2))
    looks = probes(frames, np.ones(len(frames), bool), cursory=False)
    first, second = np.split(looks.vectors, 2)
    assert np.array_equal(turn(first, 1), second)
    whole = (placing(WHOLE) @ ORIENTATIONS)[:, None]
    assert np.isclose(looks.windows, whole).all(axis=(2, 3)).any(axis=1).all()


@pytest.mark.parametrize(
    ("mirror_too", "size", "best"),
    [(True, 10**6, 1), (False, 10**6, 0), (True, 1000, 0)],
    ids=["chance", "copies", "small"],
)
def test_close_neighbours_count_for_little_if_the_mirror_image_has_them_too(mirror_too, size, best):
    frames = greys(cut(2, 0, 2))
    looks = probes(frames, np.ones(len(frames), bool), cursory=False)
    crowded, distinctive = np.flatnonzero(~looks.likely)[:2]

    def search(vectors, k):
        similarities = np.zeros((len(vectors), k), np.float32)
        keys = np.zeros(similarities.shape, np.int64)
        if len(vectors) == len(looks.vectors):
            similarities[[crowded, crowded + mirror_too * len(vectors) // 2]] = 0.95
            similarities[distinctive, 0], keys[distinctive, 0] = 0.85, 1
        return similarities, keys

    assert hits.search(looks, SimpleNamespace(search=search, size=lambda: size)).keys[0] == best


def test_a_blank_window_has_no_descriptor():
    assert not describe(greys(flat(90, 1)), np.array([WHOLE], float)).any()


def test_bars_are_trimmed_but_not_the_ground_around_a_figure():
    barred = pasted(cut(2, 0, 2), flat(0, 2), 0, HEIGHT // 8, WIDTH, HEIGHT * 3 // 4)
    assert borders.picture(greys(barred)) == pytest.approx((0, 0.125, 1, 0.875), abs=0.02)
    disc = np.hypot(*(np.indices((SIDE, SIDE)) - SIDE / 2)) < SIDE / 3
    assert borders.picture(disc[None].astype(np.float32) * 200) == WHOLE


def test_an_inset_is_outlined():
    frames = greys(pasted(cut(2, 0, 4), cut(3, 0, 4), 64, 18, 128, 72))
    (found,) = borders.insets(frames, 1, borders.CLEAR)
    assert found == pytest.approx((0.25, 0.125, 0.75, 0.625), abs=0.02)


def test_a_rough_map_is_refined():
    theirs, truth = greys(cut(2, 0, 8))[::8], Rect(0.125, 0.25, 0.875, 1)
    ours = greys(cut(2, 0, 8)[:, HEIGHT // 4 :, WIDTH // 8 : WIDTH * 7 // 8])[::8]
    rough = placing(WHOLE) @ np.linalg.inv(placing(Rect(0.16, 0.2, 0.9, 0.98)))
    overlay = Overlay(rough, WHOLE, WHOLE, negative=False)
    for coarse in (True, False):
        overlay, likeness = register(overlay, ours, theirs, coarse=coarse)
    assert WHOLE.through(np.linalg.inv(overlay.mapping)) == pytest.approx(truth, abs=0.01)
    assert likeness > 0.9


def test_a_still_video_needs_few_signposts():
    moving, held = thumbnails(cut(2, 0, 24)), thumbnails(cut(2, 0, 1)[:1].repeat(288, axis=0))
    assert 0 < len(signposts(held).places) < len(signposts(moving).places) * 0.7


def test_a_key_names_its_video_tick_and_window():
    posts = signposts(thumbnails(flat(0, 2), cut(2, 0, 2)))
    videos, ticks, windows = read_keys(7 << PLACE_BITS | posts.places)
    assert set(videos) == {7}
    assert 2 * RATE - 1 <= ticks.min() <= 2 * RATE
    assert list(WHOLE) in windows.tolist()


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)).map(sorted).map(tuple)))
def test_coverage_counts_each_second_once(spans):
    seconds = {second for start, end in spans for second in range(start, end)}
    assert coverage(spans, 20) == pytest.approx(len(seconds) / 20)


def test_blank_seconds_are_not_unmatched():
    video = thumbnails(flat(0, 3), cut(2, 0, 6))
    assert unmatched_seconds(video, [(5, 9)]) == pytest.approx(2, abs=0.3)


@given(st.integers(1, 60))
def test_thumbnails_do_not_depend_on_batches_and_hold_a_picture(batch):
    times = np.append(np.arange(100) / 10, 3 * CHUNK / RATE)
    frames = np.arange(101, dtype=np.uint8)[:, None, None, None] * np.ones((SIDE, SIDE, 3), "u1")
    collector = ThumbnailCollector()
    for first in range(0, len(times), batch):
        collector.add(times[first : first + batch], frames[first : first + batch])
    made = collector.finish(times[-1] + 0.1)
    levels = [made.at(seconds).mean() for seconds in (5, 20, 40, times[-1])]
    assert levels == pytest.approx([50, 99, 99, 100], abs=0.6)


def test_thumbnails_are_compacted_once():
    fine = thumbnails(noisy(cut(2, 0, 16), 60))
    compact = fine.compacted(unwatched)
    assert len(compact.chunks[0]) < 1.2 * CHUNK * COMPACT_BYTES < len(fine.chunks[0])
    assert abs(compact.read(0, CHUNK) - fine.read(0, CHUNK).astype(float)).mean() < 8
    assert compact.compacted(unwatched) == compact


def test_a_refit_that_loses_the_whole_path_is_not_taken_for_a_gain(monkeypatch):
    frames = greys(cut(2, 0, 3))
    query, reference = (Reel(part, np.ones(len(part), bool), 0) for part in (frames[4:5], frames))
    overlay = Overlay(np.eye(3), WHOLE, WHOLE, negative=False)
    first = Tracing(overlay, query, reference, np.array([0]), np.array([4.0]), None)
    first.total = -1  # As for a path so brief that it does not earn its entry.
    shifted = replace(
        overlay, mapping=placing(Rect(0, 0, 0.8, 0.8)) @ np.linalg.inv(placing(WHOLE))
    )
    monkeypatch.setattr(verification, "register", lambda *arguments: (shifted, 1))
    monkeypatch.setattr(timeline, "best_path", lambda gains: [])
    assert verification._refined(first, query, reference, None) is first
