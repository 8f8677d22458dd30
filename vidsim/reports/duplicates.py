"""What `dedupe` found, as lines of text, objects for JSON and rows for a spreadsheet."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from vidsim.duplicates import footage
from vidsim.duplicates.model import Copy, Group, Overlap, Survey, info_of
from vidsim.duplicates.moving import Plan
from vidsim.library.entry import Entry
from vidsim.reports import matches, text, wording

COLUMNS = (
    "group", "role", "path", "other", "reason", "size", "duration", "width", "height", "codec",
    "bit_rate", "moved_to",
)  # fmt: skip


def lines(survey: Survey, *, terminal: bool) -> Iterator[str]:
    """The groups, the overlaps, and the space to be won."""
    for group in survey.groups:
        yield from _group(group)
        yield ""
    for overlap in survey.overlaps:
        yield text.bold(wording.verdict(overlap.query.path, overlap.match))
        yield from matches.timelines(overlap.match, ("first", "second"), terminal=terminal)
        for segment in overlap.match.segments:
            yield "  {} of the first is {} of the second".format(*wording.times(segment))
        yield ""
    yield text.bold(_summary(survey))


def plan_lines(plan: Plan) -> Iterator[str]:
    """Where each file would go."""
    yield "To be moved:"
    for step in plan.moves:
        yield f"  {text.name(step.duplicate.path)} -> {text.name(step.target)}"


def objects(survey: Survey, moved: Mapping[str, str]) -> Iterator[dict[str, object]]:
    """One for each group, then one for each overlap. `moved` gives the new paths of files."""
    for group in survey.groups:
        yield {
            "keep": group.keep.path,
            "duplicates": [copy.path for copy in group.duplicates],
            "held": [{"path": copy.path, "reasons": copy.reasons} for copy in group.held],
            "reason": group.reason,
            "space": group.space,
            "moved": {c.path: moved[c.path] for c in group.duplicates if c.path in moved},
        }
    for overlap in survey.overlaps:
        yield {"query": overlap.query.path, **vars(overlap.match)}


def rows(survey: Survey, moved: Mapping[str, str]) -> Iterator[list[object]]:
    """Under `COLUMNS`, a row for each file of a group and for each overlap."""
    for number, group in enumerate(survey.groups, 1):
        keeper = group.keep.path
        yield [number, "keep", keeper, None, group.reason, *_facts(group.keep), None]
        for copy in group.duplicates + group.held:
            role, reasons = "held" if copy.reasons else "duplicate", "; ".join(copy.reasons)
            facts = _facts(copy.entry)
            yield [number, role, copy.path, keeper, reasons, *facts, moved.get(copy.path)]
    for overlap in survey.overlaps:
        paths = overlap.query.path, overlap.reference.path
        yield [None, overlap.match.verdict, *paths, _shared(overlap), *_facts(overlap.query), None]


def _group(group: Group) -> Iterator[str]:
    files = [(text.green("keep"), group.keep, f"Kept because {group.reason}.")]
    files += [(text.red("duplicate"), copy.entry, _edits(copy)) for copy in group.duplicates]
    files += [
        (text.yellow("held back"), copy.entry, f"Not to be moved: {'; '.join(copy.reasons)}.")
        for copy in group.held
    ]
    cells = [[role, text.name(entry.path), *_description(entry)] for role, entry, _ in files]
    for line, (_, _, remark) in zip(text.table(cells, right={2, 4, 5}), files, strict=True):
        yield line
        if remark:
            yield f"    {text.dim(text.safe(remark))}"


def _edits(copy: Copy) -> str:
    whole = replace(copy.match.segments[0], edits=tuple(sorted(footage.edits(copy.match))))
    return f"Edits: {', '.join(wording.edits(whole))}." if whole.edits else ""


def _description(entry: Entry) -> list[str]:
    info = info_of(entry)
    resolution = f"{info.width}x{info.height}"
    return [
        resolution,
        text.safe(info.codec),
        text.clock(info.duration),
        text.size(entry.stamp.size),
    ]


def _facts(entry: Entry) -> list[object]:
    info = info_of(entry)
    return [entry.stamp.size, info.duration, info.width, info.height, info.codec, info.bit_rate]


def _shared(overlap: Overlap) -> str:
    return "; ".join(" is ".join(wording.times(segment)) for segment in overlap.match.segments)


def _summary(survey: Survey) -> str:
    duplicates = sum(len(group.duplicates) for group in survey.groups)
    held = len({copy.path for group in survey.groups for copy in group.held})
    sentences = ["No duplicates."]
    if duplicates:
        videos = text.count(sum(bool(group.duplicates) for group in survey.groups), "video")
        found = text.count(duplicates, "duplicate")
        sentences = [f"{found} of {videos}: {text.size(survey.space)} to be won."]
    if held:
        sentences.append(f"{text.count(held, 'file')} held back.")
    if survey.overlaps:
        sentences.append(f"{text.count(len(survey.overlaps), 'overlap')}.")
    return " ".join(sentences)
