import numpy as np

from benchmarks.scale import building
from tests.videos import make_video
from vidsim.library.library import Library
from vidsim.library.search.packing import unpack


def test_distractors_make_a_sound_library_that_hides_no_copy(tmp_path):
    video, folder = tmp_path / "film.mp4", tmp_path / "library"
    make_video(video)
    tested = building.indexed(folder, [video])
    records = building.distractors(tested, [], seconds=30, distinct=1)
    original, repeat = (unpack(next(records).signposts).vectors for _ in range(2))
    assert np.allclose(original @ original.T, repeat @ repeat.T, atol=0.02)
    assert (original * repeat).sum(axis=1).mean() < 0.95

    building.grow(folder, records, 200)
    with Library(folder) as library:
        assert len(list(library.list())) == 201
        assert list((folder / "search").iterdir())
        assert [match.reference for match in library.identify(video).matches] == [str(video)]
