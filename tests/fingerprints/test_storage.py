"""The stored format keeps what it is given, and refuses what it did not write."""

import json
import math
import struct
import zlib
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.videos import make_video
from vidsim.config.settings import FingerprintSettings
from vidsim.errors import FileError, InputError
from vidsim.features.thumbnails import CHUNK, RATE, Thumbnails
from vidsim.fingerprints import storage
from vidsim.fingerprints.extraction import fingerprint
from vidsim.fingerprints.model import Fingerprint
from vidsim.shots.model import KeyFrames, Shots
from vidsim.video.info import Track, VideoInfo

counts = st.integers(0, 2**50)
words = st.text(max_size=8)
infos = st.builds(
    VideoInfo,
    duration=st.floats(0, 100),
    width=st.integers(1, 8192),
    height=st.integers(1, 8192),
    codec=words,
    size=counts,
    bit_rate=counts,
    frame_rate=st.none() | st.fractions(Fraction(1, 100), 1000, max_denominator=10**6),
    content_id=words,
    timecode=st.none() | words,
    tracks=st.tuples(st.builds(Track, codec=words, language=words, channels=st.none() | counts)),
    splices=st.tuples(st.floats(0, 100)),
    damage=st.none() | words,
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2),
    max_leaves=3,
)


@st.composite
def fingerprints(draw):
    info, random = draw(infos), np.random.default_rng(draw(counts))
    shots, keys = draw(st.integers(1, 9)), draw(st.integers(1, 9))
    ticks = max(1, math.ceil(info.duration * RATE))
    chunks = tuple(random.bytes(random.integers(50)) for _ in range(0, ticks, CHUNK))
    guessed = random.bytes(math.ceil(ticks / 8) * draw(st.booleans()))
    spread = draw(st.sampled_from([0.01, 1, 100]))
    return Fingerprint(
        path="a.mp4",
        info=info,
        settings=FingerprintSettings(skip_frames=draw(st.booleans())),
        shots=Shots(
            np.sort(random.uniform(0, info.duration, shots + 1)),
            random.random(shots) < 0.5,
            random.dirichlet(np.full(256, spread), shots).astype(np.float32),
        ),
        key_frames=KeyFrames(
            np.sort(random.uniform(0, info.duration, keys)),
            random.dirichlet(np.full(78, spread), keys).astype(np.float32),
        ),
        thumbnails=Thumbnails(chunks, ticks, info.duration, guessed),
        quick=draw(st.booleans()),
    )


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return fingerprint(make_video(tmp_path_factory.mktemp("video") / "a.mp4", seconds=3), threads=1)


def parts(data):
    """The header, the tables and the thumbnails, found as docs/fingerprint-format.md says."""
    header, tables = np.cumsum(struct.unpack_from("<II", data, 16)) + 24
    return json.loads(data[24:header]), zlib.decompress(data[header:tables]), data[tables:]


def forged(header, tables, thumbnails):
    header, tables = json.dumps(header).encode(), zlib.compress(tables, 1)
    body = struct.pack("<II", len(header), len(tables)) + header + tables + thumbnails
    return storage.MAGIC + struct.pack("<II", storage.VERSION, zlib.crc32(body)) + body


def outcome(data):
    """The fingerprint or the InputError. Any other exception fails the test."""
    try:
        return storage.from_bytes(data, "a.vsfp")
    except InputError as error:
        return error


@given(fingerprints())
def test_a_round_trip_loses_only_a_little_precision_and_only_once(before):
    data = storage.to_bytes(before)
    after = storage.from_bytes(data, before.path)
    for field in ("path", "info", "settings", "quick", "thumbnails"):
        assert getattr(after, field) == getattr(before, field)
    assert np.array_equal(after.shots.gradual, before.shots.gradual)
    assert abs(after.shots.bounds - before.shots.bounds).max() < 0.001
    assert abs(after.key_frames.times - before.key_frames.times).max() < 0.001
    for a, b in [(after.shots, before.shots), (after.key_frames, before.key_frames)]:
        assert abs(a.histograms - b.histograms).sum(axis=1).max() < 0.01
    assert storage.to_bytes(after) == data


@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255))
def test_any_changed_byte_or_lost_end_is_refused(made, share, change):
    data = bytearray(storage.to_bytes(made))
    at = int(share * len(data))
    assert isinstance(outcome(bytes(data[:at])), InputError)
    data[at] ^= change
    assert isinstance(outcome(bytes(data)), InputError)


@given(st.data(), json_values)
def test_a_forged_header_is_refused_or_harmless(made, choices, value):
    header, *rest = parts(storage.to_bytes(made))
    table = choices.draw(st.sampled_from([header, header["info"], header["settings"]]))
    table[choices.draw(st.sampled_from([*table, "unknown"]))] = value
    result = outcome(forged(header, *rest))
    assert isinstance(result, InputError) or isinstance(
        outcome(storage.to_bytes(result)), Fingerprint
    )


@given(st.integers(0, 400), st.binary(max_size=8), st.integers(0, 8))
def test_forged_tables_are_refused_or_harmless(made, at, inserted, removed):
    header, tables, thumbnails = parts(storage.to_bytes(made))
    result = outcome(forged(header, tables[:at] + inserted + tables[at + removed :], thumbnails))
    assert isinstance(result, InputError) or np.isfinite(result.shots.histograms).all()


def test_tables_that_inflate_without_end_are_refused(made):
    header, _, thumbnails = parts(storage.to_bytes(made))
    assert "too large" in outcome(forged(header, bytes(100 << 20), thumbnails)).cause


def test_a_newer_format_is_refused_with_the_remedy(made):
    data = storage.to_bytes(made)
    assert "upgrade vidsim" in outcome(data[:8] + struct.pack("<I", 2) + data[12:]).cause


def test_loading_checks_the_thumbnails(made, tmp_path):
    junk = replace(made.thumbnails, chunks=(made.thumbnails.chunks[0][:50],))
    storage.save(replace(made, thumbnails=junk), tmp_path / "a.vsfp")
    with pytest.raises(InputError, match="thumbnails are damaged"):
        storage.load(tmp_path / "a.vsfp")


def test_foreign_and_huge_files_are_refused(made, tmp_path):
    (tmp_path / "a.vsfp").write_bytes(b"\x80\x04 a pickle, say, or anything else")
    with pytest.raises(InputError, match="not a vidsim fingerprint"):
        storage.load(tmp_path / "a.vsfp")
    with (tmp_path / "a.vsfp").open("wb") as file:
        file.write(storage.to_bytes(made))
        file.truncate(storage.MAX_BYTES + 1)
    with pytest.raises(InputError, match="larger"):
        storage.load(tmp_path / "a.vsfp")


def test_saving_replaces_a_fingerprint_and_nothing_else(made, tmp_path):
    path = tmp_path / "a.vsfp"
    storage.save(made, path)
    storage.save(replace(made, quick=True), path)
    assert storage.load(path).quick
    path.write_text("precious")
    with pytest.raises(FileError, match="will not be overwritten"):
        storage.save(made, path)
    with pytest.raises(FileError, match="cannot be written"):
        storage.save(made, tmp_path / "absent" / "a.vsfp")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["precious"]
