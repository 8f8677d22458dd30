import tracemalloc

import numpy as np
import pytest

from tests.duplicates.media import delayed, music, mux, voice
from vidsim.duplicates.listening import first_difference
from vidsim.errors import InputError
from vidsim.video.sound import SAMPLE_RATE, samples

SECONDS = 6
TUNE = music(1, SECONDS)
FILM = TUNE + voice(1, SECONDS)


@pytest.fixture
def differs(tmp_path, stock):
    """Where a copy's sound, encoded as asked, departs from the keeper's."""

    def differs(copy, keeper=FILM, **encoding):
        ours = mux(tmp_path / "copy.mkv", stock(), copy, **encoding)
        theirs = mux(tmp_path / "keeper.mp4", stock(), keeper)
        tracks = (samples(path, 0, mono=copy.ndim == 1) for path in (ours, theirs))
        return first_difference(*tracks, lambda seconds: seconds)

    return differs


@pytest.mark.parametrize(
    "encoding",
    [
        {"codec": "aac", "bit_rate": 40_000},
        {"codec": "libopus", "bit_rate": 32_000},
        {"codec": "libmp3lame", "bit_rate": 48_000, "rate": 22_050},
        {"codec": "ac3", "rate": 32_000},
        {"codec": "pcm_s16le", "rate": 8_000},
    ],
    ids=lambda encoding: encoding["codec"],
)
def test_another_codec_is_the_same_sound(differs, encoding):
    assert differs(FILM, **encoding) is None


@pytest.mark.parametrize("gain", [0.1, 2])
def test_another_volume_is_the_same_sound(differs, gain):
    assert differs(FILM * gain) is None


@pytest.mark.parametrize("offset", [-0.7, -0.043, 0.021, 0.4])
def test_a_small_offset_is_the_same_sound(differs, offset):
    assert differs(delayed(FILM, offset)) is None


def test_mono_and_stereo_of_one_sound_are_the_same(differs):
    assert differs(FILM, np.stack([FILM + TUNE / 2, FILM - TUNE / 2])) is None
    assert differs(np.stack([FILM, FILM])) is None


def test_silence_holds_nothing(differs):
    assert differs(FILM * 0) is None


@pytest.mark.parametrize(
    "other",
    [
        pytest.param(TUNE + voice(2, SECONDS), id="a dub over the same music"),
        pytest.param(FILM + voice(3, SECONDS, 0.1) / 3, id="a quiet commentary"),
        pytest.param(TUNE, id="the music alone"),
        pytest.param(music(2, SECONDS), id="other music"),
        pytest.param(FILM * (abs(np.arange(len(FILM)) / len(FILM) - 0.5) > 0.05), id="a gap"),
    ],
)
def test_other_sound_differs_whichever_is_kept(differs, other):
    assert differs(other) is not None
    assert differs(FILM, other) is not None


def test_sound_differs_from_silence_even_if_its_channels_cancel(differs):
    assert differs(np.stack([FILM, -FILM]), FILM * 0) is not None


def test_sound_that_goes_on_after_the_keepers_differs(differs):
    assert differs(TUNE, music(1, SECONDS - 3)) == pytest.approx(SECONDS - 2, abs=0.5)


@pytest.mark.parametrize("pitches", [(440, 494), (5000, 6000)])
def test_tones_of_another_pitch_differ(differs, pitches):
    a, b = (np.sin(np.arange(len(FILM)) * 2 * np.pi * hertz / 48_000) / 8 for hertz in pitches)
    assert differs(a, b) is not None


def test_one_noise_is_not_another(differs):
    assert differs(*np.random.default_rng(0).normal(0, 0.1, (2, len(FILM)))) is not None


def test_a_few_words_in_a_long_film_are_found_in_flat_memory():
    bars = [music(seed, 2)[None, :: 48_000 // SAMPLE_RATE].astype(np.float32) for seed in range(7)]
    words = voice(1, 2, 0.5, 1.5)[:: 48_000 // SAMPLE_RATE].astype(np.float32)
    keeper = (bars[n % 7] for n in range(300))
    copy = (bars[n % 7] + words * (n == 290) for n in range(300))
    tracemalloc.start()
    seconds = first_difference(copy, keeper, lambda seconds: seconds)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert seconds == pytest.approx(580.5, abs=0.5)
    assert peak < 10e6  # Either track alone is 38 MB.


def test_a_track_that_is_not_there_is_an_input_error(stock):
    with pytest.raises(InputError, match="its sound cannot be decoded"):
        list(samples(stock(), 0, mono=True))
