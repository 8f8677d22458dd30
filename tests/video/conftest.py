import pytest

from tests.remuxing import SIZE
from tests.videos import make_video


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """4 s of film 1 as H.264, with B-frames and a key frame every second. Do not change it."""
    path = tmp_path_factory.mktemp("original") / "original.mp4"
    options = {"crf": "16", "x264-params": "keyint=25:scenecut=0:b-adapt=0"}
    return make_video(path, seconds=4, size=SIZE, options=options)
