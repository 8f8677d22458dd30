import os
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.videos import make_video
from vidsim.config.settings import DedupeSettings
from vidsim.duplicates.appearance import Appearance
from vidsim.video.stills import frames_at
from vidsim.video.synthetic import film
from vidsim.video.writing import write_video

SMALL = {"size": (192, 108)}


def cropped(frame):
    return np.ascontiguousarray(frame[18:162, 32:288])


def overlaid(frame):
    frame = frame.copy()
    frame[140:] = 20
    return cv2.putText(frame, "BREAKING NEWS", (10, 170), 0, 1.1, (255, 255, 255), 3)


def grey(frame):
    return cv2.cvtColor(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def boxed(frame):
    return np.pad(frame, ((30, 30), (0, 0), (0, 0)))


def kept(shelf):
    (group,) = shelf.survey().groups
    return shelf.name(group.keep.path), group.reason


@pytest.mark.parametrize("edit", [cropped, overlaid])
def test_unedited_comes_before_picture_quality(shelf, edit):
    shelf.add("edited.mp4", edit=edit)
    shelf.add("plain.mp4", **SMALL)
    assert kept(shelf) == ("plain.mp4", "it is not cropped or overlaid")


@pytest.mark.parametrize("finder", ["edited.mp4", "plain.mp4"])
def test_a_match_found_from_one_side_only_is_enough(shelf, monkeypatch, finder):
    shelf.add("edited.mp4", edit=cropped)
    shelf.add("plain.mp4", **SMALL)
    shelf.library.index(shelf.folder)
    found = [pair for pair in shelf.library.overlaps() if shelf.name(pair[0].path) == finder]
    monkeypatch.setattr(shelf.library, "overlaps", lambda **options: found)
    assert shelf.duplicates(shelf.survey()) == {"plain.mp4": ["edited.mp4"]}


def test_colour_comes_before_picture_quality(shelf):
    shelf.add("grey.mp4", edit=grey)
    shelf.add("plain.mp4", **SMALL)
    assert kept(shelf) == ("plain.mp4", "it is in colour")


def test_the_rules_can_be_reordered(shelf):
    shelf.add("edited.mp4", edit=cropped)
    shelf.add("plain.mp4", **SMALL)
    rules = DedupeSettings(keep=("quality", "unedited", "complete"))
    shelf.library.config = replace(shelf.library.config, dedupe=rules)
    assert kept(shelf) == ("edited.mp4", "it has the highest resolution")


def test_a_tiny_difference_in_length_or_frame_rate_does_not_decide(shelf):
    shelf.add("longer.mp4", 1, 6.5, fps=15, **SMALL)
    shelf.add("sharper.mp4")
    assert kept(shelf) == ("sharper.mp4", "it has the highest resolution")


def test_a_few_more_pixels_do_not_outweigh_the_bit_rate(shelf):
    shelf.add("larger.mp4", size=(328, 184), crf=32)
    shelf.add("richer.mp4")
    assert kept(shelf) == ("richer.mp4", "it has the best bit rate for its codec")


def test_bits_are_weighed_by_codec(shelf):
    modern = shelf.add("modern.mp4")
    old = make_video(shelf / "old.avi", 1, 6, fps=12, codec="mjpeg", pixel_format="yuvj420p")
    assert old.stat().st_size > 1.5 * modern.stat().st_size
    assert kept(shelf)[0] == "modern.mp4"


def test_bars_are_not_resolution(shelf):
    shelf.add("boxed.mp4", edit=boxed, crf=30)
    shelf.add("plain.mp4")
    assert kept(shelf)[0] == "plain.mp4"


def test_an_enlargement_loses_to_its_source(shelf):
    frames = frames_at(shelf.add("source.mp4"), np.arange(72) / 12, height=180)
    enlarged = (cv2.resize(frame, (480, 270)) for frame in frames)
    write_video(shelf / "enlarged.mp4", enlarged, fps=12, options={"crf": "16"})
    assert kept(shelf) == ("source.mp4", "the larger picture is only an enlargement")


def test_an_original_is_no_enlargement_of_a_noisy_small_copy():
    originals = [cv2.GaussianBlur(frame, (0, 0), 2) for frame in film(1, 4, fps=1)]
    noise = np.random.default_rng(0).normal(0, 8, (4, 90, 160, 1))
    small = np.array([cv2.resize(frame, (160, 90)) for frame in originals]) + noise
    noisy = Appearance.of(small.clip(0, 255).astype(np.uint8))
    assert not Appearance.of(originals).is_enlarged(noisy)


def test_of_equal_files_the_oldest_is_kept(shelf):
    shelf.add("a.mp4")
    os.utime(shelf.add("original.mp4"), (0, 1e9))
    assert kept(shelf) == ("original.mp4", "it is the oldest among equals")
