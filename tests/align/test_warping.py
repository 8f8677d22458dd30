import pytest

from vidsim.align import cosine_distances, warp

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


@pytest.mark.parametrize(
    ("r", "r_seconds", "t", "t_seconds", "path", "expected"),
    [
        (
            [X, Y, Z],
            [4, 2, 6],
            [X, (0, 3, 4), Z, Z],
            [4, 2, 3, 3],
            "11 22 33 34",
            (0.4, 0.1, 1 / 15),
        ),
        ([X], [10], [Y], [10], "11", (1, 1, 1)),
        ([X], [1], [Y], [100], "11", (1, 1, 1)),
        ([X, Y], [10, 10], [X, (3, 0, 4), Y], [10, 1, 10], "11 12 23", (0.4, 2 / 15, 12 / 205)),
        ([X, Y], [10, 10], [X, (3, 0, 4), Y], [10, 20, 10], "11 12 23", (0.4, 2 / 15, 1 / 6)),
        ([X], [0], [Y], [0], "11", (1, 1, 1)),
    ],
)
def test_worked_examples(r, r_seconds, t, t_seconds, path, expected):
    found = warp(cosine_distances(r, t), r_seconds, t_seconds)
    assert " ".join(f"{i + 1}{j + 1}" for i, j in found.pairs) == path
    assert (found.d0, found.d1, found.d2) == pytest.approx(expected)
    assert warp(cosine_distances(t, r), t_seconds, r_seconds).d2 == pytest.approx(found.d2)


@pytest.mark.parametrize("seconds", [[1, 2], [-1], 1])
def test_durations_must_fit(seconds):
    with pytest.raises(ValueError, match="duration"):
        warp([[0.5]], seconds, [1])
