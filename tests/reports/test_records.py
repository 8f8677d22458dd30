import csv
import io
import json
import math

import pytest

from vidsim.reports import records


def test_json_is_strict_and_keeps_any_name():
    name = "a\n\udcff é.mp4"
    line = records.json_line({"path": name, "values": (math.inf, math.nan, 0.5)})
    assert line.isascii()
    assert json.loads(line) == {"path": name, "values": [None, None, 0.5]}


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1.mp4", "@SUM(A1)", " =1"])
def test_a_name_like_a_formula_stays_text(name):
    assert records.csv_row([name, -1.5]) == f"'{name},-1.5\r\n".encode()


def test_csv_reads_back():
    data = records.csv_header(["path", "ok", "d"]) + records.csv_row(['é,"x"\n', True, None])
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    assert rows == [["path", "ok", "d"], ['é,"x"\\n', "true", ""]]
