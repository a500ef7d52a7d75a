import signal

from sumlens.indexer.support.workers import start_pool


def test_ctrl_c_reaches_the_parent_alone():
    blocked = signal.pthread_sigmask, signal.SIG_BLOCK, []
    with start_pool(1) as pool:
        assert signal.SIGINT in pool.submit(*blocked).result()
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
