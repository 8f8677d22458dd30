import errno
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vidsim.errors import LibraryError
from vidsim.library.search import index, lists, packing
from vidsim.library.search.index import SearchIndex
from vidsim.library.search.packing import pack, unpack
from vidsim.library.search.source import seal
from vidsim.locate.signposts import DIMENSIONS, PLACE_BITS, Signposts


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def posts(seed, count=300):
    """Signposts in scenes of ten, as a video's are."""
    random = np.random.default_rng(seed)
    scenes = random.uniform(-1, 1, (count // 10 + 1, DIMENSIONS)).repeat(10, axis=0)[:count]
    vectors = unit(scenes + random.uniform(-0.6, 0.6, scenes.shape))
    return Signposts(vectors, random.integers(0, 2**PLACE_BITS, count))


class Shelf(dict):
    """A catalogue: packed signposts by video."""

    def add(self, *videos, count=300):
        self.update({video: pack(posts(video, count)) for video in videos})

    def signpost_seals(self):
        return {video: seal(packed) for video, packed in self.items()}

    def packed_signposts(self, video):
        return self.get(video)


@pytest.fixture(autouse=True)
def _small_limits(monkeypatch):
    monkeypatch.setattr(index, "TAIL", 1000)
    monkeypatch.setattr(lists, "_AT_ONCE", 4000)
    monkeypatch.setattr(packing, "_BATCH_BYTES", 30_000)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "search"


@pytest.fixture
def shelf(folder):
    """Videos 1 to 10, in one shard."""
    shelf = Shelf()
    shelf.add(*range(1, 11))
    SearchIndex(folder, shelf).update()
    return shelf


def files(folder):
    return set(folder.glob("*"))


def assert_exactly_finds(folder, shelf):
    """Each signpost finds itself, once, and nothing is found that the catalogue lacks."""
    stored = {video: unpack(packed) for video, packed in shelf.items()}
    keys = np.concatenate([video << PLACE_BITS | some.places for video, some in stored.items()])
    vectors = np.concatenate([some.vectors for some in stored.values()])
    similarities, found = SearchIndex(folder, shelf).search(vectors, 4)
    assert (found[:, 0] == keys).all()
    assert (found[:, 1] != keys).all()
    assert np.isin(found, keys).all()
    assert similarities[:, 0] == pytest.approx((vectors**2).sum(axis=1), abs=0.02)


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(st.integers(0, 2**32), st.integers(0, 50))
def test_packing_keeps_places_and_nearly_the_vectors(seed, count):
    before = posts(seed, count)
    after = unpack(pack(before))
    assert len(pack(before)) == 37 * count
    assert (after.places == before.places).all()
    assert (np.linalg.norm(after.vectors - before.vectors, axis=1) < 0.15).all()
    assert pack(after) == pack(before)


def test_too_few_signposts_leave_places_empty(folder):
    shelf = Shelf()
    shelf.add(1, count=0)
    assert (SearchIndex(folder, shelf).search(posts(2).vectors, 3)[1] == -1).all()
    shelf.add(2, count=2)
    keys = SearchIndex(folder, shelf).search(posts(2).vectors, 3)[1]
    assert (keys[:, :2] >> PLACE_BITS == 2).all()
    assert (keys[:, 2] == -1).all()


def test_no_vectors_get_no_answers(folder, shelf):
    assert SearchIndex(folder, shelf).search(posts(1, 0).vectors, 3)[1].shape == (0, 3)


def test_a_small_library_has_no_files(folder):
    shelf = Shelf()
    shelf.add(1, 2, 2**23 - 1)
    SearchIndex(folder, shelf).update()
    assert not folder.exists()
    assert_exactly_finds(folder, shelf)


def test_a_few_more_videos_are_found_with_nothing_written(folder, shelf):
    before = files(folder)
    shelf.add(11, 12)
    SearchIndex(folder, shelf).update()
    assert_exactly_finds(folder, shelf)
    assert files(folder) == before
    assert len(before) == 1


def test_a_growing_library_keeps_few_shards_and_leaves_the_large_ones_alone(folder):
    shelf = Shelf()
    shelf.add(*range(1, 41))
    SearchIndex(folder, shelf).update()
    [large] = files(folder)
    shelf.add(*range(41, 45))
    SearchIndex(folder, shelf).update()
    assert len(files(folder) - {large}) == 1
    assert large.exists()
    assert_exactly_finds(folder, shelf)
    shelf.add(*range(45, 49))
    SearchIndex(folder, shelf).update()
    assert len(files(folder)) == 1
    assert_exactly_finds(folder, shelf)


def test_shards_have_a_largest_size(folder, shelf, monkeypatch):
    monkeypatch.setattr(index, "LARGEST", 1200)
    shares = []
    SearchIndex(folder, shelf).rebuild(progress=shares.append)
    assert len(files(folder)) == 3
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)
    assert_exactly_finds(folder, shelf)


def test_removed_videos_are_never_found_and_crowd_out_nothing(folder, shelf):
    shelf.update(dict.fromkeys(range(11, 20), shelf[1]))
    SearchIndex(folder, shelf).update()
    for video in [1, *range(11, 15), *range(16, 20)]:
        del shelf[video]
    assert_exactly_finds(folder, shelf)
    [before] = files(folder)
    SearchIndex(folder, shelf).update()
    assert not before.exists()
    assert_exactly_finds(folder, shelf)


def test_a_catalogue_restored_from_a_backup_is_not_taken_for_the_one_indexed(folder, shelf):
    shelf[10] = pack(posts(99))
    assert_exactly_finds(folder, shelf)


@pytest.mark.parametrize("video", [3, 12])
def test_a_video_can_be_passed_over_in_a_shard_or_the_tail(folder, shelf, video):
    shelf.add(11, 12, 13)
    del shelf[5]
    vectors = np.concatenate([posts(video).vectors, posts(5).vectors])
    keys = SearchIndex(folder, shelf).search(vectors, 4, without=video)[1]
    assert set((keys >> PLACE_BITS).flat) == shelf.keys() - {video}


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:20],
        lambda data: data[: len(data) // 2],
        lambda data: data[:24] + b"\xff" * 8 + data[32:],
        lambda data: data[:-5000] + bytes([data[-5000] ^ 1]) + data[-4999:],
    ],
)
def test_a_damaged_shard_is_ignored_and_then_replaced(folder, shelf, damage):
    [path] = files(folder)
    path.write_bytes(damage(path.read_bytes()))
    assert_exactly_finds(folder, shelf)
    SearchIndex(folder, shelf).update()
    assert len(files(folder)) == 1
    assert not path.exists()


def test_what_a_killed_update_leaves_is_harmless_and_cleared_away(folder, shelf):
    [path] = files(folder)
    shutil.copy(path, folder / "superseded.shard")
    (folder / "unfinished.draft").write_bytes(b"half")
    assert_exactly_finds(folder, shelf)
    SearchIndex(folder, shelf).update()
    assert len(files(folder)) == 1


def test_a_full_disk_leaves_the_index_as_it_was(folder, shelf, monkeypatch):
    def full(*arguments):
        yield b"a start"
        raise OSError(errno.ENOSPC, "No space left on device")

    before = files(folder)
    monkeypatch.setattr(lists, "build", full)
    shelf.add(*range(11, 20))
    with pytest.raises(LibraryError, match="No space left"):
        SearchIndex(folder, shelf).update()
    assert files(folder) == before
    assert_exactly_finds(folder, shelf)


def test_damaged_signposts_are_not_searched(folder, shelf):
    shelf.add(11)
    seals = shelf.signpost_seals()
    shelf.signpost_seals = lambda: seals
    shelf[11] = shelf[11][:-1]
    with pytest.raises(LibraryError, match="vidsim check"):
        SearchIndex(folder, shelf).search(posts(1).vectors, 1)


def test_an_open_index_outlives_its_files(folder, shelf):
    reader = SearchIndex(folder, shelf)
    before = reader.search(posts(1).vectors, 3)[1]
    SearchIndex(folder, shelf).rebuild()
    assert (reader.search(posts(1).vectors, 3)[1] == before).all()


def test_a_library_of_one_picture_can_be_indexed(folder):
    vectors = posts(1, 1).vectors
    shelf = Shelf({1: pack(Signposts(vectors.repeat(3000, axis=0), np.arange(3000)))})
    SearchIndex(folder, shelf).update()
    assert (SearchIndex(folder, shelf).search(vectors, 8)[1] >> PLACE_BITS == 1).all()


def test_a_large_shard_is_small_and_finds_nearly_all_blurred_copies(folder, monkeypatch):
    monkeypatch.undo()
    shelf = Shelf()
    shelf.add(*range(1, 11), count=10_000)
    SearchIndex(folder, shelf).update()
    assert sum(path.stat().st_size for path in files(folder)) < 42 * 100_000
    originals = posts(1, 10_000)
    noise = unit(np.random.default_rng(0).normal(size=(1000, DIMENSIONS)))
    wanted = 1 << PLACE_BITS | originals.places[::10, None]
    for blur, share in [(0.48, 0.97), (0.75, 0.85)]:  # Cosines of 0.9 and 0.8.
        keys = SearchIndex(folder, shelf).search(unit(originals.vectors[::10] + blur * noise), 8)[1]
        assert (keys == wanted).any(axis=1).mean() > share


def test_an_update_with_nothing_to_do_imports_nothing_numerical(folder, shelf):
    script = f"""
import pathlib, sys, types
from vidsim.library.search.index import SearchIndex
source = types.SimpleNamespace(signpost_seals=lambda: {shelf.signpost_seals()})
SearchIndex(pathlib.Path(sys.argv[1]), source).update()
print(sys.modules.keys() & {{"numpy", "faiss"}})
"""
    assert subprocess.check_output([sys.executable, "-c", script, folder], text=True) == "set()\n"
