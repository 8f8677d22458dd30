"""What is kept of one video."""

from dataclasses import dataclass

from vidsim.config.settings import FingerprintSettings
from vidsim.features.thumbnails import Thumbnails
from vidsim.shots.model import KeyFrames, Shots
from vidsim.video.info import VideoInfo


@dataclass(frozen=True, kw_only=True, eq=False)
class Fingerprint:
    """All that vidsim needs of a video, so that the video itself can be offline."""

    path: str
    """The file that this was made from or loaded from."""
    info: VideoInfo
    settings: FingerprintSettings
    shots: Shots
    key_frames: KeyFrames
    thumbnails: Thumbnails
    quick: bool = False
    """Whether it was made from key frames alone."""
