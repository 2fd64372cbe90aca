"""The limiter against simulated servers, on a clock of its own."""

import asyncio
import random
import selectors
import time

import pytest

from helm_flames.scheduling.limiter import Limiter


class SkippingSelector(selectors.DefaultSelector):
    now = 1.0

    def select(self, timeout=None):
        self.now += timeout or 0
        return []


def simulate(
    monkeypatch, slots, requests, most=1024, refuse_over=None, lengths=(50,), cached=0.0, shuffled=0.0, batching=False
):
    """The time taken against the server's floor, the most requests at once, and the number refused."""
    clock, rng = SkippingSelector(), random.Random(0)
    monkeypatch.setattr(time, "monotonic", lambda: clock.now)
    seen = {"busy": 0.0, "active": 0, "peak": 0, "refused": 0}

    async def one(limiter, free):
        while True:
            async with limiter:
                sent = clock.now
                if refuse_over and seen["active"] >= refuse_over:
                    await asyncio.sleep(0.02)
                    seen["refused"] += 1
                    limiter.overloaded(sent, 0)
                    continue
                seen["active"] += 1
                seen["peak"] = max(seen["peak"], seen["active"])
                tokens = rng.choice(lengths)
                if cached and rng.random() < cached:  # A gateway answers at once, and the server sees nothing.
                    await asyncio.sleep(0.02)
                    seen["active"] -= 1
                    return limiter.succeeded("m", clock.now - sent, tokens, longest_timeout=900)
                if shuffled:
                    await asyncio.sleep(rng.random() * shuffled)
                async with free:
                    await asyncio.sleep(seconds := tokens / 50 * rng.lognormvariate(-0.125, 0.5))
                seen["active"] -= 1
                seen["busy"] += seconds
                return limiter.succeeded("m", clock.now - sent, tokens, longest_timeout=900)

    async def everything():
        limiter, free = Limiter(most, is_batching=batching), asyncio.Semaphore(slots)
        await asyncio.gather(*(one(limiter, free) for _ in range(requests)))

    with asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(clock)) as runner:
        runner.run(everything())
    return (clock.now - 1) / (seen["busy"] / min(slots, refuse_over or slots)), seen["peak"], seen["refused"]


def test_it_fills_a_large_server(monkeypatch):
    assert simulate(monkeypatch, 256, 11_000)[0] < 1.15


def test_it_fills_a_large_server_within_the_first_few_replies(monkeypatch):
    """The floor is 4 s, and the slowest of the last replies takes 2 s more."""
    with_the_start = simulate(monkeypatch, 256, 1000)[0]
    monkeypatch.setattr("helm_flames.scheduling.limiter._REPLIES_OF_THE_START", 0)
    assert with_the_start < simulate(monkeypatch, 256, 1000)[0] - 0.05


@pytest.mark.parametrize("slots", [1, 4])
@pytest.mark.parametrize("disorder", [{"cached": 0.1}, {"shuffled": 0.05}])
def test_replies_that_overtake_without_capacity_do_not_swamp_a_small_server(monkeypatch, slots, disorder):
    assert simulate(monkeypatch, slots, 1000, **disorder)[1] <= 70


def test_a_slow_server_that_batches_starts_like_any_other(monkeypatch):
    slow = {"slots": 4, "requests": 200, "lengths": (1500,)}
    assert simulate(monkeypatch, **slow, batching=True) == simulate(monkeypatch, **slow)


def test_a_batching_server_that_was_given_few_slots_is_not_swamped(monkeypatch):
    ratio, peak, _ = simulate(monkeypatch, 2, 1000, batching=True)
    assert ratio < 1.05 and peak <= 100
    assert simulate(monkeypatch, 256, 500, most=3, batching=True)[1] == 3


def test_a_slow_server_gets_no_longer_queue_at_the_start(monkeypatch):
    with_the_start = simulate(monkeypatch, 1, 200, lengths=(1500,), shuffled=0.05)[1]
    monkeypatch.setattr("helm_flames.scheduling.limiter._REPLIES_OF_THE_START", 0)
    assert with_the_start <= simulate(monkeypatch, 1, 200, lengths=(1500,), shuffled=0.05)[1]


def test_long_answers_are_not_taken_for_a_queue(monkeypatch):
    assert simulate(monkeypatch, 64, 5000, lengths=(10, 10, 500))[0] < 1.2


@pytest.mark.parametrize("slots", [1, 2, 4])
def test_it_does_not_swamp_a_small_server(monkeypatch, slots):
    ratio, peak, _ = simulate(monkeypatch, slots, 1000)
    assert ratio < 1.05 and peak <= 50


def test_it_backs_off_when_refused(monkeypatch):
    ratio, _, refused = simulate(monkeypatch, 1000, 3000, refuse_over=20)
    assert ratio < 1.35 and refused < 300


def test_answers_that_take_five_minutes_still_fill_the_server(monkeypatch):
    """The slowest seventh of them come near their time-out, which holds the limit back a little."""
    assert simulate(monkeypatch, 64, 2000, lengths=(15_000,))[0] < 1.5


def test_answers_that_come_near_their_time_out_get_few_requests_at_once(monkeypatch):
    assert simulate(monkeypatch, 64, 200, lengths=(75_000,))[1] <= 16


def test_the_cap_holds(monkeypatch):
    assert simulate(monkeypatch, 256, 500, most=3)[1] == 3
