from dataclasses import replace

import click
import pytest

from vidsim.locate.segment import Segment
from vidsim.reports import matches, wording
from vidsim.reports.timeline import Timeline
from vidsim.results import Identification, Match

SEGMENT = Segment(query_start=0.0, query_end=5.0, reference_start=3600.0, reference_end=3610.0)
MATCH = Match(
    reference="film.mp4",
    verdict="overlap",
    score=0.9,
    accepted=True,
    segments=(replace(SEGMENT, speed=2.0, edits=("mirrored", "speed"), time_uncertain=True),),
    query_duration=10.0,
    reference_duration=7200.0,
    query_coverage=0.5,
    reference_coverage=10 / 7200,
    d0=0.3,
    d1=0.2,
    d2=0.1,
)


def lines(query, *found):
    result = Identification(query=query, duration=10.0, matches=found)
    return [click.unstyle(line) for line in matches.identification(result, terminal=False)]


def test_a_match_has_bars_times_and_edits():
    assert lines("clip.mp4", MATCH) == [
        "clip.mp4 and film.mp4 share some footage.",
        "",
        "  film.mp4  score 0.90  D0 0.3000  D1 0.2000  D2 0.1000",
        "    clip    ####################--------------------   50% of 0:10",
        "    source  --------------------#-------------------   <1% of 2:00:00",
        "    0:00.0-0:05.0 of the clip is 1:00:00.0-1:00:10.0 of the source: "
        "mirrored, 2x speed, time uncertain",
    ]


def test_a_near_miss_does_not_read_as_a_match():
    shown = lines("clip.mp4", replace(MATCH, accepted=False))
    assert shown[0].startswith("No match")
    assert "(near miss, not accepted)" in shown[2]
    assert " is " not in shown[-1]


def test_a_still_picture_has_one_time():
    shown = lines("frame.PNG", replace(MATCH, segments=(SEGMENT,), query_duration=0.0))
    assert (shown[0], shown[-1]) == (
        "frame.PNG is a frame of 1 video in the library.",
        "    at 1:00:00.0",
    )


def test_a_name_is_no_format_string_and_no_escape_sequence():
    sentence = wording.verdict("{reference}\x1b[2J", MATCH)
    assert sentence == "{reference}\\x1b[2J and film.mp4 share some footage."


def test_rows_hold_a_segment_each():
    found = replace(MATCH, segments=(*MATCH.segments, SEGMENT))
    first, second = (dict(zip(matches.COLUMNS, r, strict=True)) for r in matches.rows("q", [found]))
    assert (first["query"], first["score"], first["edits"]) == ("q", 0.9, "mirrored speed")
    assert (second["reference_start"], second["edits"]) == (3600, "")


@pytest.mark.parametrize("ends", [(20.0, 30.0), (30.0, 20.0)])
def test_a_reversed_segment_runs_backwards_through_the_reference(ends):
    segment = replace(SEGMENT, reference_start=ends[0], reference_end=ends[1], speed=-2.0)
    _, reference = Timeline.of(replace(MATCH, segments=(segment,), reference_duration=40.0))
    assert reference.runs == [(30, 20)]
    assert (reference.scaled(100), reference.gaps(100)) == ([(50, 75)], [(0, 50), (75, 100)])
