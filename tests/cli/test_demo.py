from click.testing import CliRunner

from vidsim.cli.main import main


def test_the_demo_finds_what_it_made_in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "vidsim-demo").mkdir()
    result = CliRunner().invoke(main, "demo", catch_exceptions=False)
    assert (result.exit_code, result.stderr) == (0, "")
    for words in [
        "$ cd vidsim-demo-2",
        "$ vidsim index videos",
        "clips/mirrored.mp4 is a part of videos/valley.mp4.",
        "clips/remix.mp4 shares footage with 2 videos",
        "of the source: mirrored",
        "of the source: cropped",
        "No match for clips/unrelated.mp4",
    ]:
        assert words in result.stdout
    assert (tmp_path / "vidsim-demo-2/report.html").exists()
    assert not any((tmp_path / "vidsim-demo").iterdir())


def test_a_folder_in_use_is_refused(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    result = CliRunner().invoke(main, ["demo", str(tmp_path)])
    assert result.exit_code == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
