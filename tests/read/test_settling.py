"""The decision to read, from made-up observations. No Chrome is needed."""

import math

import pytest

from chromesearch.browser.ledger import Entry, Ledger, Load, route_of
from chromesearch.browser.pulse import Pulse
from chromesearch.read.settling import Awaits, Expectation, History, Verdict, recorded, verdict

WAIT, DONE, GIVE_UP = Verdict
PLAIN = Expectation()
QUIET = Pulse(passed=0.05, calm=0.05, size=1000)


def entry(name, load=Load.DATA, route=None):
    return Entry(name, load, f"https://site.example/{name}", "main", route or name)


def verdicts(*pulses, expectation=PLAIN):
    history, said = History(), []
    for pulse in pulses:
        history = recorded(history, pulse)
        said.append(verdict(history, pulse, expectation))
    return said


def during(*entries, seconds=0.25, **more):
    return QUIET._replace(open=entries, passed=seconds, calm=seconds, **more)


def answered(*entries, **more):
    return QUIET._replace(closed=entries, passed=0, calm=0, **more)


@pytest.mark.parametrize("load", [Load.SCRIPT, Load.STYLE, Load.DATA, Load.FRAME, Load.WORKER])
def test_whatever_could_change_the_text_is_waited_for_and_then_a_moment_of_calm(load):
    late = entry("late", load)
    assert verdicts(*[during(late)] * 12, answered(late), QUIET) == [WAIT] * 13 + [DONE]


def test_an_unparsed_page_is_never_done():
    assert verdicts(QUIET._replace(parsed=False), QUIET) == [WAIT, DONE]


def test_extras_count_only_for_a_patient_read():
    pulse = during(entry("advert", Load.EXTRA))
    assert verdicts(pulse) + verdicts(pulse, expectation=Expectation(awaits=Awaits.ALL)) == [DONE, WAIT]


def test_a_consent_manager_counts_only_for_a_page_that_looks_unfinished():
    pulse = during(entry("consent", Load.ASIDE))
    assert verdicts(pulse) + verdicts(pulse, expectation=Expectation(awaits=Awaits.ASIDES)) == [DONE, WAIT]


def test_a_timer_that_an_application_set_as_it_drew_is_given_time():
    soon, later = QUIET._replace(timed=True), during(seconds=0.35, timed=True)
    assert verdicts(soon, later, expectation=Expectation(is_drawn=True)) == [WAIT, DONE]
    assert verdicts(soon) + verdicts(QUIET, expectation=Expectation(is_drawn=True)) == [DONE, DONE]


def test_a_request_that_hangs_is_given_up_after_five_seconds_unless_the_page_is_a_shell():
    hanging = [during(entry("hangs"), seconds=1)] * 7
    assert verdicts(*hanging) == [WAIT] * 5 + [GIVE_UP] * 2
    assert set(verdicts(*hanging, expectation=Expectation(stall=math.inf))) == {WAIT}


def test_a_long_chain_is_not_a_stall():
    links = [entry(f"step{n}") for n in range(10)]
    assert set(verdicts(*(pulse for one in links for pulse in [during(one, seconds=1)] * 3 + [answered(one)]))) == {
        WAIT
    }


def test_a_page_that_gets_no_time_gets_no_nearer_to_any_bound():
    assert set(verdicts(*[during(entry("late"), seconds=0)] * 1000)) == {WAIT}
    assert set(verdicts(*[QUIET._replace(passed=0, calm=0)] * 1000)) == {WAIT}


def test_a_request_that_repeats_and_changes_nothing_is_a_poll():
    first, second, third = (entry(name, route="poll") for name in "abc")
    steps = [during(first), answered(first), during(second), answered(second), during(third)]
    assert verdicts(*steps) == [WAIT] * 4 + [DONE]


def test_one_slow_answer_is_enough_to_know_a_long_poll():
    first, second = (entry(name, route="poll") for name in "ab")
    assert verdicts(during(first), during(first, seconds=3), answered(first), during(second))[-1] == DONE


def test_a_request_that_repeats_and_brings_text_is_no_poll():
    pages = [entry(f"page{n}", route="POST /graphql") for n in range(6)]
    steps = [pulse for n, one in enumerate(pages) for pulse in (during(one, mark=n), answered(one, mark=n))]
    assert set(verdicts(*steps)) == {WAIT}


def test_a_stream_counts_only_while_the_text_changes():
    stream = entry("events", Load.STREAM)
    growing = [during(stream, seconds=0.3, size=1000 + 100 * n) for n in range(8)]
    assert verdicts(*growing, during(stream, seconds=0.5, size=1700)) == [WAIT] * 8 + [DONE]


def test_text_that_grows_with_no_request_asks_for_more_calm():
    grown = QUIET._replace(size=2000)
    said = verdicts(QUIET, grown, grown._replace(calm=0.3), grown._replace(calm=0.5), expectation=Expectation(calm=0.1))
    assert said == [WAIT, WAIT, WAIT, DONE]


def test_a_clock_or_an_animation_is_read_as_it_stands():
    said = verdicts(*[QUIET._replace(passed=0.5, calm=0)] * 7)
    assert said == [WAIT] * 5 + [DONE] * 2


def test_text_that_never_stops_growing_is_not_passed_off_as_whole():
    feed = [QUIET._replace(passed=1, calm=0.06, size=1000 + 100 * n) for n in range(13)]
    assert verdicts(*feed, expectation=Expectation(calm=0.3))[-1] == GIVE_UP


def test_a_timer_that_is_written_into_the_page_is_waited_for():
    assert verdicts(during(seconds=2), expectation=Expectation(is_due=True)) == [WAIT]


def test_cache_busters_do_not_hide_a_repeat_but_other_parameters_do():
    routes = [route_of("GET", f"https://a.example/x?{query}", "") for query in ("_=1&p=1", "_=2&p=1", "_=3&p=2")]
    assert (routes[0] == routes[1], routes[1] == routes[2]) == (True, False)


def test_each_timing_closes_one_entry():
    ledger, twice = Ledger(), [entry("same")._replace(id=name) for name in "ab"]
    for one in twice:
        ledger.enter(one)
    ledger.close_timed([twice[0].url, "https://site.example/from-memory"])
    assert ledger.open_in(lambda _: True) == (twice[1],)
