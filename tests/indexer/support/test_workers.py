import os
import signal
from functools import partial

import pytest

from sumlens.errors import InvalidInput
from sumlens.indexer.support.workers import Pool, WorkerLost
from sumlens.store.collections.collection import alias_of


@pytest.fixture
def pool():
    with Pool(1, partial(os.chdir, "/")) as pool:
        yield pool


def test_a_worker_is_prepared_and_leaves_ctrl_c_to_its_parent(pool):
    worker = pool.call(os.getpid)
    os.kill(worker, signal.SIGINT)
    assert (pool.call(os.getcwd), pool.call(os.getpid)) == ("/", worker)


def test_an_error_is_raised_again_in_the_parent(pool):
    with pytest.raises(InvalidInput) as raised:
        pool.call(partial(alias_of, "A*"))
    assert raised.value.cause == "'A*' is not a valid collection name."
    assert raised.value.parameter == "collection"


def test_a_worker_that_dies_is_replaced(pool):
    with pytest.raises(WorkerLost):
        pool.call(partial(os._exit, 1))
    assert pool.call(os.getcwd) == "/"
