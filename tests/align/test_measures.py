import tracemalloc
from itertools import combinations, combinations_with_replacement
from math import inf

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vidsim.align import MEASURES, cosine_distances, dom, dosm, omr

# Shan and Lee's worked example, and their tables with the four misprinted cells put right.
EXAMPLE = abs(np.subtract.outer([5, 3, 2, 8, 3], [2, 6, 7, 1, 6, 10, 4]))
TABLES = {
    "osm": """
        0  0  0  0  0  0  0  0
        -  3  1  1  1  1  1  1
        -  -  6  5  3  3  3  2
        -  -  - 11  6  6  6  5
        -  -  -  - 18  8  8  8
        -  -  -  -  - 21 15  9""",
    "omr": """
        0  -  -  -  -  -  -  -
        -  3  4  6 10 11 16 17
        -  4  6  8  8 11 18 17
        -  4  8 11  9 12 19 19
        - 10  6  7 14 11 13 17
        - 11  9 10  9 12 18 14""",
    "dom": """
        0    1.5  3    4.5  6    7.5  9    10.5
        1.5  3    2.5  4    5.5  7    8.5  10
        3    2.5  4    5.5  6    7.5  9    9.5
        4.5  3    4.5  6    6.5  8    9.5  11
        6    4.5  5    5.5  7    8.5  10   11.5
        7.5  6    6.5  7    7.5  9    10.5 11""",
    "osmr": """
        0  -  -  -  -  -  -  -
        -  3  4  6 10 11 16 17
        -  -  6  8  8 11 18 17
        -  -  - 11  9 12 19 20
        -  -  -  - 18 11 13 17
        -  -  -  -  - 21 18 14""",
    "dosm": """
        0  0  0  0  0  0  0  0
        -  3  1  1  1  1  1  1
        -  -  6  6  3  3  3  2
        -  -  -  -  7  7  7  5
        -  -  -  -  -  9  9  9
        -  -  -  -  -  -  - 10""",
}


@pytest.mark.parametrize("name", TABLES)
def test_every_cell_of_the_papers_tables(name):
    expected = np.array(TABLES[name].replace("-", "inf").split(), float).reshape(6, 8)
    cells = [[MEASURES[name](EXAMPLE[:i, :j], 3).distance for j in range(8)] for i in range(6)]
    assert cells == expected.tolist()


@pytest.mark.parametrize(
    ("name", "distance", "normalised", "pairs", "swapped"),
    [
        ("om", 9, 9 / 5, "12 23 34 46 57", 9),
        ("omr", 14, 2, "11 12 23 34 45 46 57", 14),
        ("dom", 11, 11 / 6, "12 34 46 57", 11),
        ("osm", 9, 9 / 5, "12 23 34 46 57", inf),
        ("osmr", 14, 2, "11 12 23 34 45 46 57", inf),
        ("dosm", 10, 2, "11 22 34 46 57", inf),
    ],
)
def test_the_papers_example(name, distance, normalised, pairs, swapped):
    best = MEASURES[name](EXAMPLE, 3)
    assert (best.distance, best.normalised) == (distance, normalised)
    assert " ".join(f"{i + 1}{j + 1}" for i, j in best.pairs) == pairs
    assert MEASURES[name](EXAMPLE.T, 3).distance == swapped


def test_the_effect_of_delta():
    assert [dom(EXAMPLE, delta).distance for delta in range(6)] == [0, 5, 8, 11, 13, 14]
    assert [dosm(EXAMPLE, delta).distance for delta in range(6)] == [inf, inf, inf, 10, 9, 9]


def test_ties_go_to_the_diagonal_then_up_then_left():
    assert omr(np.zeros((3, 3))).pairs.tolist() == [[0, 0], [1, 1], [2, 2]]
    cross = [[0, 0, 9], [0, 9, 0], [9, 0, 0]]
    assert omr(cross).pairs.tolist() == [[0, 0], [0, 1], [1, 2], [2, 2]]


def one_to_one(m, n, size):
    for rows in combinations(range(m), size):
        for columns in combinations(range(n), size):
            yield list(zip(rows, columns, strict=True))


def paths(i, j):
    if (i, j) == (0, 0):
        yield [(0, 0)]
    elif min(i, j) >= 0:
        for step in [(i - 1, j - 1), (i - 1, j), (i, j - 1)]:
            yield from ([*path, (i, j)] for path in paths(*step))


def allowed(name, d, delta):
    """Every pairing that a measure's definition permits."""
    m, n = d.shape
    if name == "omr":
        return list(paths(m - 1, n - 1))
    if name == "osmr":
        choices = combinations_with_replacement(range(m), n)
        return [list(zip(c, range(n), strict=True)) for c in choices if len(set(c)) == m]
    sizes = {"om": [min(m, n)], "dom": range(min(m, n) + 1)}.get(name, [m])
    limit = delta if name in ("dom", "dosm") else inf
    pairings = (pairs for size in sizes for pairs in one_to_one(m, n, size))
    return [pairs for pairs in pairings if all(d[pair] <= limit for pair in pairs)]


sequences = st.lists(st.integers(0, 9), min_size=1, max_size=5)


@pytest.mark.parametrize("name", MEASURES)
@settings(max_examples=150)
@given(u=sequences, v=sequences, delta=st.integers(0, 6))
def test_against_brute_force(name, u, v, delta):
    d = abs(np.subtract.outer(u, v))

    def cost(pairs):
        unpaired = len(u) + len(v) - 2 * len(pairs) if name == "dom" else 0
        return sum(d[pair] for pair in pairs) + unpaired * delta / 2

    pairings, best = allowed(name, d, delta), MEASURES[name](d, delta)
    assert best.distance == min(map(cost, pairings), default=inf)
    pairs = [tuple(pair) for pair in best.pairs.tolist()]
    assert (pairs in pairings and cost(pairs) == best.distance) if pairings else not pairs


@pytest.mark.parametrize("distances", [[1, 2], [[np.nan]], [[-1]]])
def test_bad_distances_are_refused(distances):
    with pytest.raises(ValueError, match="distances must"):
        omr(distances)


def test_a_bad_delta_is_refused():
    with pytest.raises(ValueError, match="delta"):
        dom(EXAMPLE, np.nan)


def test_cosine_distances():
    distances = cosine_distances([[1, 0], [3, 4], [0, 0]], [[2, 0], [0, 1]])
    assert distances == pytest.approx(np.array([[0, 1], [0.4, 0.2], [1, 1]]))
    with pytest.raises(ValueError, match="shapes"):
        cosine_distances([[1, 0]], [[1, 0, 0]])


def test_memory_is_a_few_bytes_a_pair():
    features = np.random.default_rng(0).random((2000, 78), np.float32)
    tracemalloc.start()
    best = dosm(cosine_distances(features, features), 0.15)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert best.distance == 0
    assert peak < 10 * len(features) ** 2
