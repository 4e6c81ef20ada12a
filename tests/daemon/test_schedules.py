from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.codebase.errors import MemvetError
from memvet.daemon.schedules import Alarm, Schedule

SATURDAY = datetime(2027, 1, 2, 12, tzinfo=UTC)


def coming(text, count):
    moment, schedule, times = SATURDAY, Schedule(text), []
    for _ in range(count):
        times.append(moment := schedule.after(moment))
    return times


@pytest.mark.parametrize(
    ("weekdays", "expected"),
    [
        ("0", "Sun Sun Sun"),
        ("7", "Sun Sun Sun"),
        ("SUN", "Sun Sun Sun"),
        ("1", "Mon Mon Mon"),
        ("0-2", "Sun Mon Tue"),
        ("sun-tue", "Sun Mon Tue"),
        ("5-7", "Sun Fri Sat"),
        ("fri-sun", "Sun Fri Sat"),
        ("*/2", "Sun Tue Thu"),
        ("1-5/2", "Mon Wed Fri"),
        ("6,0", "Sun Sat Sun"),
    ],
)
def test_weekdays_are_counted_as_cron_counts_them(weekdays, expected):
    assert " ".join(f"{due:%a}" for due in coming(f"0 3 * * {weekdays}", 3)) == expected


def test_a_day_and_a_weekday_mean_either_as_in_cron():
    assert [due.day for due in coming("0 0 5 * 0", 3)] == [3, 5, 10]


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("30s", 30), ("15m", 900), (" Every 2  Hours", 7200), ("1d", 86400), ("@hourly", 3600)],
)
def test_intervals(text, seconds):
    first, second = coming(text, 2)
    assert second - first == timedelta(seconds=seconds)


@pytest.mark.parametrize(
    "text", ["", "0m", "5", "soon", "61 * * * *", "0 0 * * 8", "0 0 * * 5-2", "0 0 31 2 *"]
)
def test_what_is_no_schedule_is_refused_with_examples(text):
    with pytest.raises(MemvetError, match=r"is not a schedule .*15m"):
        Schedule(text)


@given(st.lists(st.text("0123567*/,-sunm", min_size=1, max_size=4), min_size=5, max_size=5))
def test_any_cron_line_is_refused_or_comes_due(fields):
    try:
        schedule = Schedule(" ".join(fields))
    except MemvetError:
        return
    assert schedule.after(SATURDAY) > SATURDAY


def test_an_alarm_rings_once_for_all_that_it_missed():
    alarm = Alarm(Schedule("1h"), SATURDAY)
    later = SATURDAY + timedelta(days=7)
    asked = [SATURDAY, later, later + timedelta(minutes=59), later + timedelta(hours=1)]
    assert [alarm.rings(now) for now in asked] == [False, True, False, True]
