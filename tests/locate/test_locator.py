from functools import cache

import cv2
import numpy as np
import pytest

from tests.locate.reels import FPS, HEIGHT, WIDTH, cut, flat, noisy, pasted, thumbnails
from vidsim.config.settings import MatchSettings
from vidsim.locate.corpus import MemoryCorpus
from vidsim.locate.locator import locate


@cache
def library():
    return MemoryCorpus([thumbnails(cut(seed, 0, 30), compact=True) for seed in (1, 2, 3)])


def accepted(query, corpus=None):
    """Each accepted video's segments."""
    findings = locate(query, corpus or library(), MatchSettings())
    return {finding.video: finding.segments for finding in findings if finding.accepted}


def times(segments):
    return [(s.query_start, s.query_end, s.reference_start, s.reference_end) for s in segments]


def about(*spans):
    return [pytest.approx(span, abs=0.5) for span in spans]


def tilted(frames):
    matrix = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), 6, 1)
    return np.stack([cv2.warpAffine(frame, matrix, (WIDTH, HEIGHT)) for frame in frames])


def bannered(frames):
    frames = frames.copy()
    frames[:, :20], frames[:, 50:80, 200:240] = 255, (255, 160, 0)
    frames[:, 120:] = np.arange(WIDTH)[:, None] // 16 % 2 * 200
    return frames


def panned(frames):
    lefts = np.linspace(0, 90, len(frames)).astype(int)
    return np.stack([frame[20:130, x : x + 160] for frame, x in zip(frames, lefts, strict=True)])


EDITS = {
    "plain": (lambda f: f, set()),
    "mirrored": (lambda f: f[:, :, ::-1], {"mirrored"}),
    "on its side": (lambda f: np.rot90(f, axes=(1, 2)), {"rotated"}),
    "upside down": (lambda f: f[:, ::-1, ::-1], {"rotated"}),
    "cropped": (lambda f: f[:, 10:110, 60:250], {"cropped"}),
    "zoomed": (lambda f: f[:, 12:132, 21:235], {"cropped"}),
    "cut for phones": (lambda f: f[:, :, 100:181], {"cropped"}),
    "bars": (lambda f: pasted(f, flat(0, 9), 40, 0, 176, HEIGHT), {"bars"}),
    "inset": (lambda f: pasted(f, cut(9, 0, 9), 110, 20, 128, 72), {"inset"}),
    "tilted": (tilted, {"tilted"}),
    "banners": (bannered, {"overlaid"}),
    "regraded": (lambda f: (255 * (f / 255) ** 1.6).astype(np.uint8), {"regraded"}),
    "dark": (lambda f: noisy(f // 10, 2), {"regraded"}),
    "negative": (lambda f: 255 - f, {"negative"}),
    "panned": (panned, {"moving"}),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edited_copy_is_found_placed_and_named(name):
    edit, names = EDITS[name]
    found = accepted(thumbnails(edit(cut(2, 10.4, 19.4))))
    assert list(found) == [1]
    assert times(found[1]) == about((0, 9, 10.4, 19.4))
    assert set(found[1][0].edits) >= names
    assert names or not found[1][0].edits
    assert not found[1][0].time_uncertain


@pytest.mark.parametrize(
    ("name", "undone"), [("cropped", "extended"), ("inset", "extracted"), ("bars", "unbarred")]
)
def test_the_original_finds_its_edited_copy(name, undone):
    corpus = MemoryCorpus([thumbnails(EDITS[name][0](cut(2, 10, 19)))])
    (segment,) = accepted(thumbnails(cut(2, 0, 30)), corpus)[0]
    assert times([segment]) == about((10, 19, 0, 9))
    assert undone in segment.edits


@pytest.mark.parametrize("speed", [0.5, 0.8, 1.25, 2, -1])
def test_speed_is_measured(speed):
    frames = cut(3, 5, 17)
    chosen = np.arange(0, len(frames), abs(speed)).astype(int)[:: int(np.sign(speed))]
    (segment,) = accepted(thumbnails(frames[chosen]))[2]
    assert times([segment]) == about((0, 12 / abs(speed), 5, 17))
    assert segment.speed == pytest.approx(speed, rel=0.06)
    assert segment.edits == ("reversed" if speed < 0 else "speed",)


def test_a_compilation_is_split_into_its_sources():
    found = accepted(thumbnails(cut(3, 20, 25), cut(9, 0, 4), cut(1, 2, 7), cut(3, 3, 8)))
    assert set(found) == {0, 2}
    assert times(found[0]) == about((9, 14, 2, 7))
    assert times(found[2]) == about((0, 5, 20, 25), (14, 19, 3, 8))


def test_a_film_matches_around_a_short_advert():
    found = accepted(thumbnails(cut(1, 0, 12), cut(9, 0, 1.5), cut(1, 13.5, 25)))
    assert times(found[0]) == about((0, 12, 0, 12), (13.5, 25, 13.5, 25))


def test_a_long_copy_is_one_segment_through_blank_seconds():
    whole = thumbnails(cut(1, 0, 25), flat(0, 8), cut(1, 25, 70))
    shares = []
    (finding,) = locate(whole, MemoryCorpus([whole]), MatchSettings(), progress=shares.append)
    assert times(finding.segments) == about((0, 78, 0, 78))
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_every_video_that_holds_a_clip_is_listed():
    edits = ["plain"] * 9 + ["mirrored", "cropped", "inset"]
    corpus = MemoryCorpus([thumbnails(EDITS[name][0](cut(2, 4, 12))) for name in edits])
    assert sorted(accepted(thumbnails(cut(2, 4, 12)), corpus)) == list(range(len(edits)))


def test_every_airing_is_listed_in_either_direction():
    advert = cut(2, 4, 10)
    recording = thumbnails(advert, cut(3, 0, 5), advert, cut(1, 0, 60), advert)
    airings = [(0, 6), (11, 17), (77, 83)]
    found = accepted(recording, MemoryCorpus([thumbnails(advert)]))
    assert times(found[0]) == about(*((*airing, 0, 6) for airing in airings))
    found = accepted(thumbnails(advert), MemoryCorpus([recording]))
    assert sorted(times(found[0]), key=lambda t: t[2]) == about(*((0, 6, *a) for a in airings))


@pytest.mark.parametrize("seconds", [1 / FPS, 1.5])
def test_a_single_picture_or_a_moment_is_traced(seconds):
    found = accepted(thumbnails(cut(1, 8, 8 + seconds)))
    assert list(found) == [0]
    assert times(found[0]) == about((0, seconds, 8, 8 + seconds))


def test_a_quick_fingerprint_finds_a_copy():
    corpus = MemoryCorpus([thumbnails(cut(seed, 0, 30), every=4 * FPS) for seed in (1, 2)])
    found = accepted(thumbnails(cut(2, 6, 17)[:, :, ::-1]), corpus)
    assert list(found) == [1]
    assert found[1][0].reference_start - found[1][0].query_start == pytest.approx(6, abs=0.5)


def still(seconds, seed):
    return noisy(cut(2, 1, 2)[:1].repeat(seconds * FPS, axis=0), 3, seed)


@pytest.mark.parametrize("seconds", [8, 45])
def test_a_still_scene_matches_at_an_uncertain_time(seconds):
    (segment,) = accepted(thumbnails(still(seconds, 1)), MemoryCorpus([thumbnails(still(45, 2))]))[
        0
    ]
    assert (segment.query_start, segment.query_end) == (0, seconds)
    assert segment.reference_end - segment.reference_start == pytest.approx(seconds, abs=0.5)
    assert segment.time_uncertain


def with_logo(frames):
    frames = frames.copy()
    for frame in frames:
        cv2.putText(frame, "TV9", (190, 30), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (255, 255, 255), 2)
    return frames


def fixed_camera(seed):
    """One still scene, through which things move in their own way."""
    frames, random = still(8, seed), np.random.default_rng(seed)
    pace, phase = random.uniform(0.5, 1.5, (2, 2)), random.uniform(0, 6, (2, 2))
    for number, frame in enumerate(frames):
        for x, y in 0.5 + 0.35 * np.sin(pace * number / FPS + phase):
            cv2.circle(frame, (int(x * WIDTH), int(y * HEIGHT)), 12, (10, 10, 10), -1)
    return frames


NOTHING_IN_COMMON = {
    "blank": lambda seed: noisy(flat(20, 8), 3, seed),
    "a fade": lambda seed: flat(1, 8) * np.arange(8 * FPS, dtype=np.uint8)[:, None, None, None],
    "bars": lambda seed: pasted(cut(seed, 0, 8), flat(0, 8), 88, 0, 80, HEIGHT),
    "a logo": lambda seed: with_logo(cut(seed, 0, 8)),
    "a logo on black": lambda seed: with_logo(noisy(flat(0, 8), 2, seed)),
    "banners": lambda seed: bannered(cut(seed, 0, 8)),
    "a backdrop": lambda seed: pasted(cut(seed + 5, 0, 8), still(8, seed), 70, 30, 128, 72),
    "a fixed camera": fixed_camera,
}


@pytest.mark.parametrize("name", NOTHING_IN_COMMON)
def test_it_proves_nothing_to_share(name):
    one, other = (thumbnails(NOTHING_IN_COMMON[name](seed)) for seed in (3, 4))
    assert accepted(one, MemoryCorpus([other])) == {}


def test_a_fixed_camera_matches_its_own_moment():
    corpus = MemoryCorpus([thumbnails(fixed_camera(3)), thumbnails(fixed_camera(4))])
    found = accepted(thumbnails(fixed_camera(4)[2 * FPS :]), corpus)
    assert list(found) == [1]
    assert times(found[1]) == about((0, 6, 2, 8))


def test_a_near_miss_is_reported_but_not_accepted():
    corpus = MemoryCorpus([thumbnails(cut(2, 0, 8))])
    (finding,) = locate(thumbnails(cut(2, 0, 8)), corpus, MatchSettings(min_score=1))
    assert not finding.accepted
    assert 0.5 < finding.score < 1
    assert len(finding.segments) == 1
