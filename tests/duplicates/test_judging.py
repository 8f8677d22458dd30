from itertools import chain

import cv2
import numpy as np
import pytest

from tests.duplicates.media import RATE, delayed, music, mux, voice
from tests.videos import make_video
from vidsim.video.synthetic import film
from vidsim.video.writing import write_video

SMALL = {"size": (192, 108)}
ENGLISH, FRENCH, GERMAN = (music(1, 6) + voice(seed, 6) for seed in (1, 2, 3))


@pytest.fixture
def verdict(shelf):
    """The reasons to hold back copy.mkv from keeper.mkv; none if it is a duplicate."""

    def verdict():
        survey = shelf.survey()
        (group,) = survey.groups
        assert shelf.name(group.keep.path) == "keeper.mkv"
        return shelf.held(survey).get("copy.mkv")

    return verdict


@pytest.mark.parametrize(
    ("keeper", "copy", "reason"),
    [
        ([ENGLISH], [delayed(ENGLISH, 0.2) / 2], None),
        ([ENGLISH], [], None),
        ([], [ENGLISH * 0], None),
        ([ENGLISH, FRENCH], [FRENCH], None),
        ([ENGLISH, FRENCH], [FRENCH, ENGLISH], None),
        ([ENGLISH], [FRENCH], "its sound differs at 0:00"),
        ([], [ENGLISH], "the keeper lacks its sound"),
        ([ENGLISH * 0], [ENGLISH], "its sound differs at 0:00"),
        ([ENGLISH], [ENGLISH, FRENCH], "the keeper lacks its sound track 2"),
        ([ENGLISH, FRENCH], [ENGLISH, GERMAN], "its sound track 2 differs at 0:00"),
        ([ENGLISH], [np.stack([ENGLISH] * 6)], "its sound has 6 channels, and the keeper's fewer"),
    ],
)
def test_every_sound_track_counts(shelf, stock, verdict, keeper, copy, reason):
    mux(shelf / "keeper.mkv", stock(), *keeper)
    mux(shelf / "copy.mkv", stock(**SMALL), *copy, codec="libopus")
    assert verdict() == reason


def test_sound_is_compared_where_the_picture_matches(shelf, stock, verdict):
    mux(shelf / "keeper.mkv", stock(), ENGLISH)
    leader = chain([np.zeros((108, 192, 3), np.uint8)] * 36, film(1, 6, fps=12, **SMALL))
    write_video(silent := shelf.folder.parent / "silent.mp4", leader, fps=12)
    mux(shelf / "copy.mkv", silent, np.pad(ENGLISH, (3 * RATE, 0)))
    assert verdict() is None


def test_sound_that_cannot_be_decoded_holds_a_file_back(shelf, stock, verdict):
    mux(shelf / "keeper.mkv", stock(), ENGLISH)
    copy = mux(shelf / "copy.mkv", stock(**SMALL), ENGLISH)
    copy.write_bytes(copy.read_bytes().replace(b"A_AAC", b"A_XYZ"))
    assert "could not be compared" in verdict()


@pytest.mark.parametrize(
    ("keeper", "reason"),
    [
        ({"fra": "Bonjour", "eng": "<i>Good\nday</i>"}, None),
        ({}, "the keeper lacks its subtitles (eng)"),
        ({"eng": "Other words"}, "the keeper lacks its subtitles (eng)"),
    ],
)
def test_subtitles_count_by_their_words(shelf, stock, verdict, keeper, reason):
    mux(shelf / "keeper.mkv", stock(), subtitles=keeper)
    mux(shelf / "copy.mkv", stock(**SMALL), subtitles={"eng": "Good day"})
    assert verdict() == reason


def test_a_second_video_track_holds_a_file_back(shelf, stock, verdict):
    mux(shelf / "keeper.mkv", stock())
    mux(shelf / "copy.mkv", stock(**SMALL), angles=2)
    assert verdict() == "it has a second video track"


def test_two_copies_of_one_dub_are_duplicates_of_each_other(shelf, stock):
    mux(shelf / "english.mkv", stock(), ENGLISH)
    mux(shelf / "french.mkv", stock(**SMALL), FRENCH)
    mux(shelf / "french-poor.mkv", stock(crf=30, **SMALL), FRENCH)
    survey = shelf.survey()
    assert shelf.duplicates(survey) == {"french.mkv": ["french-poor.mkv"]}
    assert list(shelf.held(survey)) == ["french.mkv"]


def test_a_file_with_footage_of_its_own_is_held(shelf):
    shelf.add("safe/film.mp4", 1, 12, **SMALL)
    frames = chain(film(1, 12, fps=12, **SMALL), film(2, 1.5, fps=12, **SMALL))
    write_video(shelf / "longer.mp4", frames, fps=12)
    held = shelf.held(shelf.survey(keep_in=[shelf / "safe"]))
    assert held["longer.mp4"].endswith("s of footage that the keeper lacks")


def test_the_longer_cut_is_kept_and_the_shorter_is_no_duplicate(shelf):
    shelf.add("shorter.mp4", 1, 14)
    shelf.add("longer.mp4", 1, 16, **SMALL)
    survey = shelf.survey()
    assert survey.groups[0].reason == "it is the most complete"
    assert "shorter cut" in shelf.held(survey)["shorter.mp4"]


def test_one_other_scene_in_the_middle_holds_a_file_back(shelf):
    shelf.add("film.mp4", 1, 14)
    runs = (1, 0, 6), (2, 0, 1.5), (1, 7.5, 6.5)
    frames = (film(seed, length, start=start, fps=12, **SMALL) for seed, start, length in runs)
    write_video(shelf / "other.mp4", chain(*frames), fps=12)
    assert shelf.duplicates(shelf.survey()) == {}


@pytest.mark.parametrize(
    "recut",
    [lambda frames: frames[36:] + frames[:36], lambda frames: frames[::-1], lambda f: f[::2]],
    ids=["reordered", "reversed", "twice as fast"],
)
def test_the_same_footage_cut_differently_is_no_duplicate(shelf, recut):
    shelf.add("film.mp4")
    write_video(shelf / "recut.mp4", recut(list(film(1, 6, fps=12, **SMALL))), fps=12)
    assert shelf.duplicates(shelf.survey()) == {}


def test_a_video_shown_within_another_is_no_duplicate(shelf):
    shelf.add("film.mp4")
    frames = list(film(2, 6, fps=12))
    for frame, inset in zip(frames, film(1, 6, fps=12, **SMALL), strict=True):
        frame[20:128, 20:212] = inset
    write_video(shelf / "reaction.mp4", frames, fps=12)
    assert shelf.duplicates(shelf.survey()) == {}


def cut_short(path, source):
    path.write_bytes(source.read_bytes()[: source.stat().st_size * 2 // 3])


def test_a_broken_download_of_the_keeper_is_a_duplicate(shelf):
    cut_short(shelf / "broken.mkv", make_video(shelf / "whole.mkv", 1, 10, fps=12))
    survey = shelf.survey()
    assert shelf.duplicates(survey) == {"whole.mkv": ["broken.mkv"]}
    assert survey.groups[0].reason == "it is undamaged"


def test_any_other_partial_file_is_neither_kept_nor_moved(shelf, verdict):
    cut_short(shelf / "copy.mkv", make_video(shelf / "copy.mkv", 1, 10, fps=12))
    make_video(shelf / "keeper.mkv", 1, 10, fps=12, **SMALL)
    assert verdict() == "it is damaged, so not all of it can be compared"


def test_nothing_is_moved_for_a_partial_keeper(shelf):
    broken = make_video(shelf / "safe/broken.mkv", 1, 10, fps=12)
    cut_short(broken, broken)
    shelf.add("whole.mp4", 1, 10, **SMALL)
    assert "the keeper is damaged" in shelf.held(shelf.survey(keep_in=[broken.parent]))["whole.mp4"]


def slides(path, captions, crf=20, edit=np.asarray):
    """A picture for each caption, held for two seconds."""
    pages = [next(film(seed, 1, size=(640, 360))) for seed in range(len(captions))]
    for page, caption in zip(pages, captions, strict=True):
        page[300:330, 40:200] = 255
        cv2.putText(page, caption, (45, 322), 0, 0.6, (0, 0, 0), 2)
    write_video(
        path, (edit(page) for page in pages for _ in range(10)), fps=5, options={"crf": str(crf)}
    )


def test_slides_that_differ_in_one_figure_are_not_duplicates(shelf):
    slides(shelf / "june.mp4", ["Sales", "Up 17%", "Thanks"])
    slides(shelf / "june-poor.mp4", ["Sales", "Up 17%", "Thanks"], crf=30)
    slides(shelf / "july.mp4", ["Sales", "Up 42%", "Thanks"], crf=24)
    survey = shelf.survey()
    assert shelf.duplicates(survey) == {"june.mp4": ["june-poor.mp4"]}
    assert shelf.held(survey) == {"july.mp4": "it hardly moves, and a detail differs at 0:02"}


def test_slides_with_bars_and_other_tones_are_still_duplicates(shelf):
    def dull_and_boxed(page):
        return np.pad(page // 2 + 40, ((60, 60), (0, 0), (0, 0)))

    slides(shelf / "june.mp4", ["Sales", "Up 17%", "Thanks"])
    slides(shelf / "dull.mp4", ["Sales", "Up 17%", "Thanks"], crf=26, edit=dull_and_boxed)
    assert shelf.duplicates(shelf.survey()) == {"june.mp4": ["dull.mp4"]}


def test_two_recordings_of_an_empty_room_are_not_duplicates(shelf):
    room = next(film(1, 1))
    for day in range(2):
        noise = np.random.default_rng(day).normal(0, 3, (30, *room.shape))
        write_video(shelf / f"day{day}.mp4", (room + noise).clip(0, 255).astype(np.uint8), fps=5)
    assert shelf.duplicates(shelf.survey()) == {}


def test_one_backdrop_with_other_small_movements_is_no_duplicate(shelf):
    room = next(film(1, 1))
    for day, y in enumerate([40, 130]):
        frames = (cv2.circle(room.copy(), (20 + 4 * n, y), 5, (255, 0, 255), -1) for n in range(72))
        write_video(shelf / f"day{day}.mp4", frames, fps=12)
    assert shelf.duplicates(shelf.survey()) == {}
