"""What a file holds besides its main picture and its sound."""

import hashlib
import os
from typing import Any

import av
from av.stream import Disposition
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from vidsim.errors import InputError
from vidsim.progress import Progress, unwatched
from vidsim.video.source import open_video


def count_pictures(path: str | os.PathLike[str]) -> int:
    """How many video tracks a file has, cover art apart. Raises InputError."""
    with open_video(path) as source:
        streams = source.container.streams.video
        return sum(not stream.disposition & Disposition.attached_pic for stream in streams)


def subtitle_digests(path: str | os.PathLike[str], progress: Progress = unwatched) -> list[str]:
    """For each track, a digest of its words or its pictures, without their times or styles.

    Raises InputError.
    """
    with open_video(path) as source:
        streams = {stream.index: stream for stream in source.container.streams.subtitles}
        found = {index: hashlib.sha256() for index in streams}
        try:
            for packet in source.container.demux(list(streams.values())) if streams else ():
                if packet.size:
                    progress(min((packet.pos or 0) / source.size, 1))
                    index = packet.stream_index
                    found[index].update(_content(streams[index], packet))
        except av.FFmpegError as error:
            raise InputError(path, "its subtitles cannot be read") from error
    return [digest.hexdigest() for digest in found.values()]


def _content(stream: SubtitleStream, packet: "av.Packet[Any]") -> bytes:
    decoder = stream.cctx
    if not (decoder and decoder.codec.text_sub):
        return bytes(packet)
    cues = [cue for cue in decoder.decode(packet) if isinstance(cue, AssSubtitle)]
    return b"".join(word for cue in cues for word in cue.dialogue.split())
