"""Files as cameras, phones and old software write them."""

import numpy as np
import pytest

from tests.remuxing import read
from vidsim.errors import InputError

# The duration, the size as shown, and the longest that the file itself holds a picture.
FORMATS = {
    "av1_hdr10.mp4": (4.24, 720, 1280, 0),
    "editor_screencast_vfr.mp4": (8.73, 3026, 1386, 1.6),
    "h264_bogus_fps.flv": (1.0, 1080, 720, 0),
    "hello_mpeg2.mpeg": (8.32, 640, 480, 0),
    "hello_theora.ogg": (8.31, 720, 480, 0),
    "iphone_dolby_vision_rot90.MOV": (0.11, 720, 1280, 0),
    "mpeg2_1080i_anamorphic.mov": (1.0, 1920, 1080, 0),
    "newtons_cradle.gif": (0.82, 200, 150, 0),
    "opencv_box.mp4": (15.18, 640, 480, 0),
    "opencv_tree.avi": (29.6, 320, 240, 0.75),
    "prores_422.mov": (1.0, 320, 240, 0),
    "rotate_and_reflect.mp4": (1.0, 720, 1080, 0),
    "scenedetect_fades.mp4": (24.02, 1280, 720, 0),
    "sorenson_flv1.flv": (1.17, 170, 120, 0),
    "thermal.mp4": (11.35, 1080, 1440, 2.01),
    "vp9_no_duration.webm": (4.94, 1280, 720, 0),
    "vp9_profile2_10bit.webm": (3.0, 426, 240, 0),
    "wmv2.wmv": (5.53, 320, 240, 0),
}


@pytest.mark.parametrize("name", FORMATS)
def test_it_is_read_whole_upright_and_on_time(footage, name):
    duration, width, height, hold = FORMATS[name]
    times, _, info = read(footage / "formats" / name)
    assert (info.width, info.height, info.damage) == (width, height, None)
    assert info.duration == pytest.approx(duration, abs=0.05)
    assert np.diff([0, *times, info.duration]).max() <= max(hold, 0.26)


@pytest.mark.parametrize("name", ["audio_only.ogg", "audio_with_cover_art.mp3"])
def test_sound_is_not_a_video(footage, name):
    with pytest.raises(InputError, match="not a video"):
        read(footage / "formats" / name)
