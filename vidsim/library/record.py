"""What a library stores of a file's contents, in the form in which it is stored."""

import dataclasses
import json
from dataclasses import dataclass
from fractions import Fraction

import xxhash

from vidsim.video.info import Track, VideoInfo


@dataclass(frozen=True, kw_only=True)
class Record:
    """Plain bytes and text, so that storing and copying one needs no numerical library."""

    checksum: str | None
    info: VideoInfo
    quick: bool
    fingerprint: bytes
    signposts: bytes

    @property
    def digest(self) -> str:
        """A digest by which `check` finds damage that SQLite cannot see."""
        digest = xxhash.xxh3_64(self.fingerprint)
        digest.update(self.signposts)
        digest.update(write_info(self.info).encode())
        return digest.hexdigest()


def write_info(info: VideoInfo) -> str:
    return json.dumps(dataclasses.asdict(info), default=Fraction.as_integer_ratio)


def read_info(text: str) -> VideoInfo:
    fields = json.loads(text)
    fields["frame_rate"] = fields["frame_rate"] and Fraction(*fields["frame_rate"])
    fields["tracks"] = tuple(Track(**track) for track in fields["tracks"])
    fields["splices"] = tuple(fields["splices"])
    return VideoInfo(**fields)
