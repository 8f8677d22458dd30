"""The pages as a browser shows them."""

import html
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from tests.videos import make_video
from vidsim.comparison import compare
from vidsim.duplicates.model import Copy, Group, Overlap, Survey
from vidsim.library.library import Library
from vidsim.reports.html import pages
from vidsim.results import Identification

MARKUP = "<img src=x onerror=alert(1)>\"'&" + "long" * 30 + "\udcff.mp4"
GROUPS = 1000
# The pages run no script, so another page frames each of them and measures it.
HARNESS = """<!doctype html><meta charset="utf-8"><pre id="out"></pre>{frames}<script>
onload = () => {{
  const facts = {{}};
  for (const frame of document.querySelectorAll("iframe")) {{
    const page = frame.contentDocument, images = [...page.images].filter(image => image.complete);
    const style = frame.contentWindow.getComputedStyle(page.body);
    facts[frame.name] = {{
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      pictures: images.map(image => image.naturalWidth > 0),
      cards: page.querySelectorAll(".card").length,
      names: [...page.querySelectorAll("bdi")].slice(0, 9).map(name => name.textContent),
      paper: +style.backgroundColor.match(/\\d+/)[0],
      ink: +style.color.match(/\\d+/)[0],
    }};
  }}
  out.textContent = JSON.stringify(facts);
  document.querySelectorAll("iframe").forEach(frame => frame.remove());
}};
</script>"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with a page of each kind, in which a file has markup for a name."""
    folder = tmp_path_factory.mktemp("site")
    files = [make_video(folder / "a.mp4", 1, 5), make_video(folder / "b.mp4", 1, 5, size=(160, 90))]
    with Library(folder / "index", create=True) as library:
        library.index(files, jobs=1)
        keep, other = library.list()
        a, b = library.fingerprint(keep), library.fingerprint(other)
        result = compare(b, a)
        odd = replace(other, path=MARKUP)

        pages.write_compare_page(folder / "compare.html", replace(result, query=MARKUP), b, a)
        found = Identification(query=MARKUP, duration=5, matches=(result,))
        pages.write_identify_page(folder / "identify.html", [library], [found])
        copy = Copy(entry=odd, match=result)
        group = Group(keep=keep, reason="it is larger", duplicates=(copy,), held=())
        held = replace(group, held=(replace(copy, reasons=(f"{MARKUP} differs",)),))
        overlap = Overlap(query=odd, reference=keep, match=result)
        survey = Survey(groups=(held, *[group] * (GROUPS - 1)), overlaps=(overlap,))
        pages.write_dedupe_page(folder / "dedupe.html", library, survey)
    return folder


@pytest.mark.parametrize("name", ["compare", "identify", "dedupe"])
def test_a_page_loads_nothing_and_keeps_names_as_text(site, name):
    page = (site / f"{name}.html").read_text(encoding="utf-8")
    assert "&lt;img src=x onerror" in page
    assert not re.search(r"<script|<img src=x|url\(|@import", page)
    assert set(re.findall(r'(?:src|href)="(.)', page)) <= {"d", "#"}


def test_a_thousand_groups_make_a_page_of_modest_size(site):
    assert (site / "dedupe.html").stat().st_size < GROUPS * 20_000


def test_a_changed_video_is_shown_by_its_thumbnails(site):
    make_video(site / "a.mp4", 2, 5)
    with Library(site / "index") as library:
        found = library.identify(site / "b.mp4")
        pages.write_identify_page(site / "changed.html", [library], [found])
    page = (site / "changed.html").read_text(encoding="utf-8")
    assert re.findall(r"The video of <bdi>.*(.\.mp4)", page) == ["a.mp4"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on PATH")
@pytest.mark.parametrize(("width", "dark"), [(1200, False), (340, True)])
def test_in_a_browser(site, tmp_path, width, dark):
    frames = [
        f'<iframe name="{name}" src="{name}.html" width="{width}" height="900"></iframe>'
        for name in ("compare", "identify", "dedupe")
    ]
    harness = site / "harness.html"
    harness.write_text(HARNESS.format(frames="".join(frames)), encoding="utf-8")
    flags = [
        "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
        "--disable-background-networking", "--disable-component-update",
        "--allow-file-access-from-files", "--dump-dom",
        f"--user-data-dir={tmp_path}", f"--blink-settings=preferredColorScheme={int(not dark)}",
    ]  # fmt: skip
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    done = subprocess.run(
        ["chromium", *flags, harness.as_uri()], capture_output=True, check=True, timeout=120
    )
    facts = json.loads(html.unescape(re.search('id="out">(.*?)</pre>', done.stdout.decode())[1]))
    for page in facts.values():
        assert page["overflow"] == 0
        assert set(page["pictures"]) == {True}
        assert (page["ink"] - page["paper"]) * (1 if dark else -1) > 150
    assert facts["dedupe"]["cards"] == GROUPS + 1
    assert MARKUP.replace("\udcff", "\\xff") in facts["dedupe"]["names"]
