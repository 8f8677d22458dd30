"""`vidsim shots`."""

from functools import partial
from itertools import pairwise
from pathlib import Path

import click

from vidsim.cli import console, options
from vidsim.cli.inputs import videos_in
from vidsim.config.settings import DEFAULTS, Config
from vidsim.errors import InputError
from vidsim.progress import Progress
from vidsim.reports import papers
from vidsim.reports.editlists import Cut, write_edit_lists
from vidsim.results import Shot, ShotList
from vidsim.workers.ordered import in_order


@click.command(
    "shots",
    epilog=options.examples(
        "vidsim shots film.mp4",
        "vidsim shots episodes/ --csv > shots.csv",
        "vidsim shots film.mp4 --edl film.edl",
    ),
)
@click.argument("videos", metavar="VIDEO...", nargs=-1, required=True, type=options.PATH)
@options.otio_option
@options.edl_option
@options.json_option
@options.csv_option
@options.jobs_option
@options.config_option
def command(
    videos: tuple[str, ...],
    otio: Path | None,
    edl: Path | None,
    as_json: bool,
    as_csv: bool,
    jobs: int | None,
    config: Config | None,
) -> None:
    """List each shot's start and end, and how it begins.

    A shot begins with a cut, or in the middle of a gradual transition such as a fade or a
    dissolve. VIDEO is a video, a saved fingerprint or a folder of them.
    """
    found = [videos_in(given) for given in videos]
    files = [path for paths, _ in found for path in paths]
    if (otio or edl) and len(files) > 1:
        raise click.UsageError("--otio and --edl take one video at a time.")
    if as_csv:
        console.echo_csv_header(papers.SHOT_COLUMNS)
    for _, errors in found:
        for error in errors:
            _fail(error, as_json)
    task = partial(_list, config=config or DEFAULTS)
    with console.progress("Finding shots") as progress:
        for outcome in in_order(task, files, [1] * len(files), jobs, progress):
            if isinstance(outcome, InputError):
                _fail(outcome, as_json)
            else:
                _print(outcome, as_json, as_csv)
                write_edit_lists(outcome.video, outcome.info, _cuts(outcome), otio=otio, edl=edl)


def _list(path: str, *, config: Config, threads: int, progress: Progress) -> ShotList:
    """Runs in a worker, so that only workers pay for the numerical libraries."""
    from vidsim.fingerprints.extraction import fingerprint

    made = fingerprint(path, config, threads=threads, progress=progress)
    spans = enumerate(pairwise(made.shots.bounds.tolist()))
    shots = tuple(
        Shot(
            start=start,
            end=end,
            transition="gradual" if made.shots.gradual[number] else "cut" if number else None,
        )
        for number, (start, end) in spans
    )
    return ShotList(video=path, info=made.info, shots=shots)


def _print(listed: ShotList, as_json: bool, as_csv: bool) -> None:
    console.warn_of_damage(listed.video, listed.info.damage)
    if as_json:
        console.echo_json(
            {"video": listed.video, "shots": listed.shots, "damage": listed.info.damage}
        )
    elif as_csv:
        console.echo_csv(papers.shot_rows(listed))
    else:
        console.echo(papers.shots(listed))


def _cuts(listed: ShotList) -> list[Cut]:
    return [
        Cut(source=listed.video, info=listed.info, source_start=s.start, start=s.start, end=s.end)
        for s in listed.shots
    ]


def _fail(error: InputError, as_json: bool) -> None:
    console.fail(error)
    if as_json:
        console.echo_json({"video": error.path, "error": error.cause})
