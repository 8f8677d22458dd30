import threading

import pytest

from vidsim.library.batching import batched


def test_an_item_is_written_at_once_and_those_behind_it_together():
    batches, begun, go_on = [], threading.Event(), threading.Event()

    def write(batch):
        batches.append(batch)
        begun.set()
        go_on.wait()

    with batched(write) as put:
        put(1)
        begun.wait()
        put(2)
        put(3)
        go_on.set()
    assert batches == [[1], [2, 3]]


def test_a_failure_of_the_last_write_is_not_lost():
    with pytest.raises(ZeroDivisionError), batched(lambda batch: 1 / 0) as put:
        put(1)
