"""`vidsim similar`."""

from dataclasses import replace

import click

from vidsim.cli import console, options
from vidsim.config.settings import DEFAULTS, Config, MeasureSettings
from vidsim.errors import InputError
from vidsim.library.library import Library
from vidsim.library.similar import DEFAULT_MEASURE, DEFAULT_TOP, MEASURE_NAMES
from vidsim.progress import Tally
from vidsim.reports import papers


@click.command(
    "similar",
    epilog=options.examples(
        "vidsim similar clip.mp4",
        "vidsim similar clip.mp4 --db index/ --measure dom --delta 0.3 --top 5",
        "vidsim similar clip.mp4 --measure d2 --json",
    ),
)
@click.argument("clip", type=options.PATH)
@options.db_option
@click.option(
    "--measure",
    type=click.Choice(MEASURE_NAMES, case_sensitive=False),
    metavar="NAME",
    default=DEFAULT_MEASURE,
    show_default=True,
    help=f"The distance to rank by: {', '.join(MEASURE_NAMES)}.",
)
@click.option(
    "--delta",
    type=click.FloatRange(0, 1),
    metavar="X",
    help=f"How unlike the key frames that dom and dosm pair may be.  "
    f"[default: {DEFAULTS.measures.delta}]",
)
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="N",
    default=DEFAULT_TOP,
    show_default=True,
    help="List the N nearest.",
)
@options.json_option
@options.csv_option
@options.config_option
def command(
    clip: str,
    db: str,
    measure: str,
    delta: float | None,
    top: int,
    as_json: bool,
    as_csv: bool,
    config: Config | None,
) -> None:
    """Rank the library by how alike its colours run.

    This finds scenes that look like CLIP, whether or not they share any footage with it. To find
    copies, use identify.
    """
    from vidsim.fingerprints.extraction import fingerprint

    with Library(db, config) as library, console.progress("Ranking") as progress:
        if delta is not None:
            library.config = replace(library.config, measures=MeasureSettings(delta=delta))
        tally = Tally([1, 1], progress)
        try:
            query = fingerprint(clip, library.config, progress=tally.part(0))
        except InputError as error:
            if as_json:
                console.echo_json({"query": clip, "error": error.cause})
            raise
        ranked = library.similar(query, measure=measure, top=top, progress=tally.part(1))
    console.warn_of_damage(clip, query.info.damage)
    if as_json:
        console.echo_json({"query": clip, "measure": measure, "similar": ranked})
    elif as_csv:
        console.echo_csv_header(papers.SIMILAR_COLUMNS)
        console.echo_csv(papers.similar_rows(clip, measure, ranked))
    else:
        console.echo(papers.similar(clip, measure, ranked))
