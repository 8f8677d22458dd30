from fractions import Fraction

import pytest

from vidsim.reports.editlists import Cut, write_edit_lists
from vidsim.video.info import VideoInfo

otio = pytest.importorskip("opentimelineio")


def info(rate=25, timecode=None, duration=600.0):
    return VideoInfo(
        duration=duration,
        width=320,
        height=180,
        codec="h264",
        size=1,
        bit_rate=1,
        frame_rate=rate and Fraction(rate),
        content_id="x",
        timecode=timecode,
    )


def cut(source_start, start, end, *, source="a.mp4", speed=1.0, **facts):
    return Cut(
        source=source,
        info=info(**facts),
        source_start=source_start,
        start=start,
        end=end,
        speed=speed,
    )


@pytest.fixture
def export(tmp_path):
    def run(*cuts, title="edit.mp4"):
        paths = {"otio": tmp_path / "e.otio", "edl": tmp_path / "e.edl"}
        write_edit_lists(title, info(duration=20.0), cuts, **paths)
        timeline = otio.adapters.read_from_file(str(paths["otio"]))
        return timeline, paths["edl"].read_text(encoding="utf-8")

    return run


def seconds(timeline):
    """Each clip's name, source start, and start and end in the edit."""
    rows = []
    for clip in timeline.find_clips():
        placed = clip.range_in_parent()
        times = clip.source_range.start_time, placed.start_time, placed.end_time_exclusive()
        rows.append((clip.name, *(round(time.to_seconds(), 3) for time in times)))
    return rows


def test_both_formats_read_back_with_gaps_and_start_timecode(export):
    timeline, edl = export(cut(10, 0, 4, timecode="01:00:00:00"), cut(2, 6, 9, source="b.mp4"))
    expected = [("a.mp4", 3610, 0, 4), ("b.mp4", 2, 6, 9)]
    assert seconds(timeline) == expected
    assert timeline.duration().to_seconds() == 20
    assert seconds(otio.adapters.read_from_string(edl, "cmx_3600", rate=25)) == expected


@pytest.mark.parametrize(
    ("rate", "timecode", "source_in"),
    [
        (50, "10:00:00:00", "10:01:10:40"),
        ("30000/1001", "01:00:00;00", "01:01:10;24"),
        ("30000/1001", "01:00:00:00", "01:01:10:22"),
        ("24000/1001", None, "00:01:10:18"),
        (15, None, "00:01:10:19"),
        (120, None, "00:01:10:48"),
        (None, None, "00:01:10:20"),
        (25, "not a timecode", "00:01:10:20"),
        (25, "01:00:00;00", "00:01:10:20"),
    ],
)
def test_a_source_keeps_its_own_rate_and_timecode(export, rate, timecode, source_in):
    timeline, edl = export(cut(70.8, 1, 3, rate=rate, timecode=timecode))
    [clip] = timeline.find_clips()
    start = clip.source_range.start_time
    assert start.rate == pytest.approx(float(Fraction(rate or 25)))
    offset = start - clip.available_range().start_time
    assert offset.to_seconds() == pytest.approx(70.8, abs=0.03)
    event = edl.splitlines()[3].split()
    assert [event[4], *event[6:]] == [source_in, "00:00:01:00", "00:00:03:00"]


def test_the_first_of_overlapping_cuts_is_used(export):
    timeline, _ = export(cut(0, 4, 6), cut(100, 0, 10, source="b.mp4"), cut(0, 1, 9, source="c"))
    assert seconds(timeline) == [("b.mp4", 100, 0, 4), ("a.mp4", 0, 4, 6), ("b.mp4", 106, 6, 10)]


@pytest.mark.parametrize("speed", [2.0, -0.5])
def test_speed_is_kept(export, speed):
    timeline, edl = export(cut(10, 0, 4, speed=speed))
    for read in (timeline, otio.adapters.read_from_string(edl, "cmx_3600", rate=25)):
        [clip] = read.find_clips()
        assert clip.effects[0].time_scalar == speed
        assert clip.duration().to_seconds() == 4


def test_a_name_cannot_add_an_event(export):
    name = "x\n002  AX V C 00:00:00:00 00:00:01:00 00:00:09:00 00:00:10:00\n\udcff.mp4"
    _, edl = export(cut(0, 0, 4, source=name), title=name)
    assert len(otio.adapters.read_from_string(edl, "cmx_3600", rate=25).find_clips()) == 1


def test_sources_with_one_name_get_reels_of_their_own(export):
    _, edl = export(cut(0, 0, 1, source="x/a.mp4"), cut(0, 1, 2, source="y/a.mp4"))
    assert [line.split()[1] for line in edl.splitlines() if line[:1] == "0"] == ["A_1", "A_2"]
