"""`vidsim fingerprint`."""

from pathlib import Path

import click

from vidsim.cli import console
from vidsim.cli.options import PATH, config_option, examples, jobs_option, json_option
from vidsim.config.settings import DEFAULTS, Config
from vidsim.reports import text
from vidsim.video.suffixes import FINGERPRINT_SUFFIX


def _check_output(ctx: click.Context, param: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() != FINGERPRINT_SUFFIX:
        raise click.BadParameter(f"The name must end in {FINGERPRINT_SUFFIX}.")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"There is no folder for {click.format_filename(path)!r}.")
    return path


@click.command(
    "fingerprint",
    epilog=examples(
        "vidsim fingerprint film.mp4 -o film.vsfp",
        "vidsim compare clip.mp4 film.vsfp",
    ),
)
@click.argument("video", type=PATH)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_check_output,
    help="The file to write.  [default: VIDEO's name plus .vsfp, in this folder]",
)
@click.option("--quick", is_flag=True, help="Decode little but key frames.")
@config_option
@jobs_option
@json_option
def command(
    video: str,
    output: Path | None,
    quick: bool,
    config: Config | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Save a video's fingerprint, to use in place of the video.

    Every command that reads a video also reads a .vsfp file. It holds tiny grey thumbnails, four
    a second, so whoever gets it can roughly see the video.
    """
    from vidsim.fingerprints.extraction import fingerprint
    from vidsim.fingerprints.storage import save

    with console.progress("Fingerprinting") as progress:
        made = fingerprint(video, config or DEFAULTS, quick=quick, threads=jobs, progress=progress)
    output = output or Path(Path(video).name + FINGERPRINT_SUFFIX)
    save(made, output)
    console.warn_of_damage(video, made.info.damage)
    duration, size = made.info.duration, output.stat().st_size
    if as_json:
        console.echo_json(
            {
                "video": video,
                "fingerprint": str(output),
                "duration": duration,
                "size": size,
                "damage": made.info.damage,
            }
        )
    else:
        saved = f"{text.clock(duration)} of video in {text.size(size)}"
        console.echo(f"Saved {text.name(str(output))}: {saved}")
