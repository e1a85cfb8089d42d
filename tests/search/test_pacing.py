import asyncio

import pytest

from chromesearch.outcomes import Problem
from chromesearch.search.pacing import Pacing
from chromesearch.settings import SearchSettings
from chromesearch.store.profile import Profile

SETTINGS = SearchSettings(min_delay=0, max_per_hour=10, cooldown=100)


class Clock:
    now = 1e9

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def pacing(tmp_path, clock):
    return Pacing(Profile(tmp_path, tmp_path), clock=clock)


def refusal(pacing, engine="google", background=False):
    try:
        asyncio.run(pacing.reserve(engine, SETTINGS, background))
    except Problem as problem:
        return problem.reason, problem.failure.retry_after_ms / 1000
    return None


def test_the_cooldown_doubles_until_a_success(pacing, clock):
    rests = []
    for _ in range(3):
        rests.append(pacing.refused("google", SETTINGS, "challenge"))
        clock.now += rests[-1]
    pacing.answered("google")
    assert [*rests, pacing.refused("google", SETTINGS, "challenge")] == [100, 200, 400, 100]
    assert (refusal(pacing), refusal(pacing, "bing")) == (("cooldown", 100), None)


def test_a_batch_leaves_part_of_the_budget_for_others(pacing):
    assert [refusal(pacing, background=True) for _ in range(9)] == [None] * 8 + [("hourly_budget", 3600)]
    assert [refusal(pacing) for _ in range(3)] == [None, None, ("hourly_budget", 3600)]


def test_a_clock_set_back_does_not_lengthen_a_wait(pacing, clock):
    pacing.refused("google", SETTINGS, "challenge")
    clock.now -= 1e6
    assert refusal(pacing) == ("cooldown", 100)
    clock.now += 101
    assert refusal(pacing) is None


def test_a_workspace_honours_homes_cooldowns(pacing, tmp_path, clock):
    pacing.refused("google", SETTINGS, "challenge")
    (tmp_path / "workspace").mkdir()
    assert refusal(Pacing(Profile(tmp_path / "workspace", tmp_path), clock=clock)) == ("cooldown", 100)
