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


def simulate(monkeypatch, slots, requests, most=1024, refuse_over=None, lengths=(50,)):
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
                async with free:
                    await asyncio.sleep(seconds := tokens / 50 * rng.lognormvariate(-0.125, 0.5))
                seen["active"] -= 1
                seen["busy"] += seconds
                return limiter.succeeded("m", clock.now - sent, tokens)

    async def everything():
        limiter, free = Limiter(most), asyncio.Semaphore(slots)
        await asyncio.gather(*(one(limiter, free) for _ in range(requests)))

    with asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(clock)) as runner:
        runner.run(everything())
    return (clock.now - 1) / (seen["busy"] / min(slots, refuse_over or slots)), seen["peak"], seen["refused"]


def test_it_fills_a_large_server(monkeypatch):
    assert simulate(monkeypatch, 256, 11_000)[0] < 1.15


def test_long_answers_are_not_taken_for_a_queue(monkeypatch):
    assert simulate(monkeypatch, 64, 5000, lengths=(10, 10, 500))[0] < 1.2


@pytest.mark.parametrize("slots", [1, 2, 4])
def test_it_does_not_swamp_a_small_server(monkeypatch, slots):
    ratio, peak, _ = simulate(monkeypatch, slots, 1000)
    assert ratio < 1.05 and peak <= 50


def test_it_backs_off_when_refused(monkeypatch):
    ratio, _, refused = simulate(monkeypatch, 1000, 3000, refuse_over=20)
    assert ratio < 1.35 and refused < 300


def test_the_cap_holds(monkeypatch):
    assert simulate(monkeypatch, 256, 500, most=3)[1] == 3
