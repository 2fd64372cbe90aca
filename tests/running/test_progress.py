from types import SimpleNamespace

import pytest

from helm_flames.running.progress import Progress


@pytest.fixture
def lines(monkeypatch):
    """The progress line at each second, given how many items are done by then."""
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr("helm_flames.running.progress.time", clock)

    def watch(total, seconds, done_by):
        progress, seen = Progress(total, lambda: 0), {}
        for second in range(1, seconds + 1):
            clock.monotonic = lambda second=second: float(second)
            progress.answered = progress.graded = done_by(second)
            seen[second] = progress.line()
        return seen

    return watch


def test_replies_in_rare_batches_give_their_true_rate(lines):
    seen = lines(800, 799, lambda second: second // 80 * 8)
    assert seen[79].endswith("? left")
    assert seen[80].endswith("0.10 items/s  2:12:00 left")
    assert seen[799].endswith("0.08 items/s  2:31:17 left")


def test_the_rate_forgets_what_the_journal_answered(lines):
    assert lines(2000, 100, lambda second: 1000 + second)[100].endswith("1.00 items/s  0:15:00 left")
