import cv2
import numpy as np
import pytest

from tests.remuxing import SIZE
from tests.videos import make_video
from vidsim.config.settings import Config, FingerprintSettings
from vidsim.errors import InputError
from vidsim.fingerprints import storage
from vidsim.fingerprints.extraction import fingerprint
from vidsim.video.synthetic import cuts, film


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return make_video(tmp_path_factory.mktemp("video") / "a.mp4", seconds=24, size=SIZE)


def test_it_holds_the_shots_and_the_thumbnails(video):
    shares = []
    made = fingerprint(video, threads=1, progress=shares.append)
    assert made.path == str(video)
    assert made.shots.bounds == pytest.approx([0, *cuts(1, 24), 24], abs=0.25)
    assert made.thumbnails.count == 96
    grey = cv2.cvtColor(next(film(1, 1, start=20, size=(64, 64))), cv2.COLOR_RGB2GRAY)
    assert np.corrcoef(made.thumbnails.at(20).ravel(), grey.ravel())[0, 1] > 0.9
    assert shares == sorted(shares)
    assert len(set(shares)) > 10
    assert shares[-1] == 1


@pytest.mark.parametrize("quick", [False, True])
def test_threads_make_no_difference(video, quick):
    made = [storage.to_bytes(fingerprint(video, quick=quick, threads=n)) for n in (1, 2, 5, None)]
    assert len(set(made)) == 1


def test_a_quick_fingerprint_knows_which_thumbnails_it_saw(video):
    made = fingerprint(video, quick=True, threads=1)
    assert made.quick
    assert 4 < made.thumbnails.seen(0, 96).sum() < 48


def test_a_saved_fingerprint_stands_in_for_the_video(video, tmp_path):
    made = fingerprint(video, threads=1)
    storage.save(made, tmp_path / "a.VSFP")
    loaded = fingerprint(tmp_path / "a.VSFP")
    assert loaded.thumbnails == made.thumbnails
    assert np.array_equal(loaded.shots.histograms, made.shots.histograms)
    assert fingerprint(made) is made
    other = Config(fingerprint=FingerprintSettings(skip_frames=False))
    for source in (made, tmp_path / "a.VSFP"):
        with pytest.raises(InputError, match="other settings: skip_frames"):
            fingerprint(source, other)


def test_a_still_image_is_taken_only_on_request(tmp_path):
    cv2.imwrite(tmp_path / "a.png", next(film(1, 1)))
    assert fingerprint(tmp_path / "a.png", still=True).thumbnails.count == 1
    with pytest.raises(InputError, match="not a video"):
        fingerprint(tmp_path / "a.png")


@pytest.mark.parametrize("frames", [1, 2, 3])
def test_the_shortest_videos(tmp_path, frames):
    made = fingerprint(make_video(tmp_path / "a.mp4", seconds=frames / 25, size=SIZE))
    assert made.shots.bounds == pytest.approx([0, frames / 25])
    assert made.thumbnails.count == 1
