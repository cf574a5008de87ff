"""A corpus's cache, which several threads fill at once."""

import gc
import weakref
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest

from sentikit.features.corpus import Cache

PATIENCE = 60  # Seconds, after which a barrier reports a deadlock.


def test_threads_that_ask_together_share_one_result():
    cache, together, made = Cache(), Barrier(4, timeout=PATIENCE), []

    def work(key):
        made.append(key)
        return np.sort(np.random.default_rng(key).random(20_000))  # It lets other threads run.

    def ask(_):
        together.wait()
        return [cache.get(key, lambda key=key: work(key)) for key in range(20)]

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(ask, range(4))

    assert Counter(made) == Counter(range(20))
    assert all(a is b for own in others for a, b in zip(first, own, strict=True))


def test_work_on_one_key_does_not_hold_up_work_on_another():
    cache, both_working = Cache(), Barrier(2, timeout=PATIENCE)

    with ThreadPoolExecutor(2) as pool:
        arrivals = pool.map(lambda key: cache.get(key, both_working.wait), "ab")

    assert sorted(arrivals) == [0, 1]


def test_work_that_failed_is_tried_again_and_may_use_the_cache():
    cache = Cache()
    with pytest.raises(KeyError):
        cache.get("outer", lambda: {}["missing"])

    assert cache.get("outer", lambda: cache.get("inner", lambda: 1) + 1) == 2


def test_the_oldest_results_are_freed_while_threads_get_the_right_ones(monkeypatch):
    monkeypatch.setattr("sentikit.features.corpus._MOST_BYTES", 0)
    cache, keys = Cache(), np.random.default_rng(0).integers(30, size=2_000).tolist()
    oldest = weakref.ref(cache.get("oldest", lambda: np.zeros(1)))

    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda key: cache.get(key, lambda: np.array([key]))[0], keys))
    gc.collect()

    assert found == keys
    assert oldest() is None
    assert len(cache) <= 8
