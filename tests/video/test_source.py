"""What is opened, and what is refused."""

import os
import shutil
import struct
import sys

import av
import cv2
import numpy as np
import pytest
from av.stream import Disposition

from tests.remuxing import SIZE, add_silence, converted, encode, read, remux, truncate
from tests.videos import make_video
from vidsim.errors import InputError
from vidsim.video.identity import content_id
from vidsim.video.info import Track
from vidsim.video.source import open_video
from vidsim.video.synthetic import film


def refusal(path):
    with pytest.raises(InputError) as caught:
        read(path)
    assert caught.value.path == str(path)
    assert "\n" not in caught.value.cause
    return caught.value.cause


def add_picture(container, disposition):
    stream = container.add_stream("mjpeg", 25, width=64, height=64, pix_fmt="yuvj420p")
    stream.disposition = disposition
    return stream


def picture_packets(stream):
    return [*stream.encode(av.VideoFrame.solid(64, 64, "red", "yuvj420p")), *stream.encode(None)]


@pytest.mark.parametrize("name", ["script.mp4", "list.m3u8", "list.ffconcat"])
@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nother.ts\n#EXT-X-ENDLIST\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nother.ts\n",
    ],
)
def test_a_playlist_opens_no_other_file(original, tmp_path, monkeypatch, name, text):
    remux(original, tmp_path / "other.ts")
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(text)
    assert "not a video" in refusal(tmp_path / name)


@pytest.mark.parametrize("name", ["notes.txt", "notes.nfo", "notes.mp4"])
def test_text_is_not_a_video(tmp_path, name):
    (tmp_path / name).write_text("\n".join(map(str, range(20000))))
    assert "not a video" in refusal(tmp_path / name)


@pytest.mark.parametrize("name", ["s1.jpg", "s%d.jpg", "photo.mp4"])
def test_a_picture_is_not_a_video(tmp_path, name):
    jpeg = cv2.imencode(".jpg", next(film(1, 1)))[1].tobytes()
    for each in {name, "s1.jpg", "s2.jpg"}:
        (tmp_path / each).write_bytes(jpeg)
    assert "not a video" in refusal(tmp_path / name)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid some of these names")
@pytest.mark.parametrize("name", ["10:30.mp4", "-100%d\udce9.mp4", "a\nb\x1b.mp4", "pipe:0"])
def test_any_name_works(original, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copy(original, name)
    assert read(name).info.duration == pytest.approx(4)


def test_things_that_are_not_files_with_bytes_in_them(tmp_path):
    (tmp_path / "empty.mp4").touch()
    assert refusal(tmp_path / "empty.mp4") == "the file is empty"
    assert refusal(tmp_path / "absent.mp4") == "no such file"
    assert "folder" in refusal(tmp_path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes")
def test_a_named_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.mp4")
    assert "not a regular file" in refusal(tmp_path / "pipe.mp4")


def test_tracks_are_listed_and_tags_are_made_text(original, tmp_path):
    def prepare(container, stream):
        container.metadata["timecode"] = "caf?"
        add_silence(container, 4, language="fr?")

    path = remux(original, tmp_path / "tags.mkv", prepare=prepare)
    path.write_bytes(path.read_bytes().replace(b"caf?", b"caf\xe9").replace(b"fr?", b"fr\xe9"))
    info = read(path).info
    assert info.timecode == "caf?"
    assert info.tracks == (Track(kind="audio", codec="aac", language="fr?", channels=2),)


@pytest.mark.parametrize("suffix", [".mkv", ".mp4"])
def test_a_still_picture_in_the_first_stream_is_passed_over(original, tmp_path, suffix):
    path = tmp_path / f"still{suffix}"
    with av.open(original) as old, av.open(path, "w") as new:
        picture = add_picture(new, Disposition(0))
        video = new.add_stream_from_template(old.streams.video[0])
        new.mux(picture_packets(picture))
        for packet in old.demux():
            if packet.size:
                packet.stream = video
                new.mux(packet)
    assert read(path).info.codec == "h264"


@pytest.mark.parametrize("cover", [False, True])
def test_sound_is_not_a_video_even_with_cover_art(tmp_path, cover):
    with av.open(tmp_path / "song.m4a", "w", format="mp4") as container:
        picture = cover and add_picture(container, Disposition.attached_pic)
        add_silence(container, 1)
        if picture:
            container.mux(picture_packets(picture))
    assert "not a video" in refusal(tmp_path / "song.m4a")


def test_an_unknown_codec(tmp_path):
    path = make_video(tmp_path / "a.avi", seconds=1, size=SIZE, codec="mpeg4")
    path.write_bytes(path.read_bytes().replace(b"FMP4", b"ZZZZ"))
    assert "codec is not supported" in refusal(path)


def test_an_mp4_without_its_index(original, tmp_path):
    assert "unfinished MP4" in refusal(truncate(remux(original, tmp_path / "cut.mp4")))


def test_huge_pictures_are_refused(tmp_path):
    frame = av.VideoFrame.from_ndarray(np.zeros((8208, 8208), np.uint8), "gray")
    path = encode(tmp_path / "huge.mp4", [frame], options={"preset": "ultrafast"})
    for each in (path, remux(path, tmp_path / "huge.mkv"), remux(path, tmp_path / "huge.ts")):
        assert "8192x8192" in refusal(each)


def test_a_header_that_claims_a_huge_picture(tmp_path):
    path = make_video(tmp_path / "a.gif", seconds=0.2, size=SIZE, codec="gif", pixel_format="rgb8")
    data = path.read_bytes()
    path.write_bytes(data[:6] + struct.pack("<HH", 60000, 60000) + data[10:])
    assert "8192x8192" in refusal(path)


@pytest.mark.parametrize("suffix", [".mkv", ".mp4"])
def test_a_video_past_the_limit_on_length_is_refused_on_opening(tmp_path, suffix):
    frames = converted(film(1, 2, size=SIZE))
    path = encode(tmp_path / f"long{suffix}", frames, times=np.arange(50) * 3600, gop_size=1)
    with pytest.raises(InputError, match="48 hours"), open_video(path):
        pass


def test_the_limit_on_length_holds_without_a_header(tmp_path):
    frames = converted(film(1, 2, size=SIZE))
    path = encode(tmp_path / "long.mkv", frames, times=np.arange(50) * 3600, gop_size=1)
    assert "48 hours" in refusal(remux(path, tmp_path / "live.mkv", options={"live": "1"}))


def test_a_header_that_lies_about_the_length_is_no_reason_to_refuse(original, tmp_path):
    path = remux(original, tmp_path / "a.mkv")
    path.write_bytes(path.read_bytes().replace(struct.pack(">d", 4000), struct.pack(">d", 1e12)))
    reading = read(path)
    assert (reading.times[0], reading.info.duration) == pytest.approx((0, 4))


def test_content_id_follows_the_bytes_and_not_the_name(tmp_path):
    data = np.random.default_rng(1).bytes(1_000_000)
    versions = [data, data, b"!" + data[1:], data[:-1] + b"!", data + b"!"]
    for number, version in enumerate(versions):
        (tmp_path / str(number)).write_bytes(version)
    ids = [content_id(tmp_path / str(number)) for number in range(len(versions))]
    assert ids[0] == ids[1]
    assert len(set(ids)) == 4
