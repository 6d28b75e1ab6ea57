import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from sinewy.sensors.network import one_thread, train_network


def test_a_network_learns_a_product_of_two_inputs():
    rng = np.random.default_rng(0)
    inputs = rng.uniform(-1, 1, (4000, 3)).astype(np.float32)
    targets = 0.5 + 0.5 * inputs[:, 0] * inputs[:, 1]
    network = train_network(inputs[:3000], targets[:3000], 1500, rng)
    assert np.abs(network(inputs[3000:]) - targets[3000:]).mean() < 0.01


def test_jobs_that_overlap_give_the_threads_back():
    def fewest():
        return min(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")

    with threadpool_limits(2, "blas"):
        one_thread.__enter__()
        with one_thread:
            one_thread.__exit__()
            assert fewest() == 1
        assert fewest() == 2
