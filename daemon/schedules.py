"""Schedules as people write them: an interval such as `15m`, or a cron line, in UTC."""

# APScheduler 3 ships no types.
# pyright: reportMissingTypeStubs=false

import re
from datetime import UTC, datetime, timedelta
from typing import Protocol, cast

from apscheduler.triggers.cron import CronTrigger
from apscheduler.triggers.interval import IntervalTrigger

from ..codebase.errors import MemvetError

_INTERVAL = re.compile(
    r"(?:every )?(\d{1,6}) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)"
)
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_NICKNAMES = {
    "hourly": "0 * * * *",
    "daily": "0 0 * * *",
    "weekly": "0 0 * * 0",
    "monthly": "0 0 1 * *",
}
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_WEEKDAY_RANGE = re.compile(r"(?:\*|([0-7])(?:-([0-7]))?)(?:/([1-7]))?")
_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)


class _Trigger(Protocol):
    def get_next_fire_time(self, previous: None, now: datetime, /) -> datetime | None: ...


class Schedule:
    def __init__(self, text: str) -> None:
        self.text = " ".join(text.lower().split())
        try:
            self._triggers = cast(list[_Trigger], _triggers(self.text))
            self.after(_EPOCH)
        except ValueError as error:
            raise MemvetError(
                f"{text!r} is not a schedule ({error}); write an interval such as 15m, 6h or 1d, "
                "or five cron fields such as '0 3 * * 1-5'"
            ) from error

    def after(self, moment: datetime) -> datetime:
        """The first time it is due that is later than `moment`."""
        start = moment + timedelta(microseconds=1)
        times = [due for each in self._triggers if (due := each.get_next_fire_time(None, start))]
        if not times:
            raise ValueError("no such day comes")
        return min(times)


class Alarm:
    """Rings once for all the times that a schedule was due since it was last asked."""

    def __init__(self, schedule: Schedule, now: datetime) -> None:
        self._schedule = schedule
        self._due = schedule.after(now)

    def rings(self, now: datetime) -> bool:
        if now < self._due:
            return False
        self._due = self._schedule.after(now)
        return True


def _triggers(text: str) -> list[IntervalTrigger] | list[CronTrigger]:
    if interval := _INTERVAL.fullmatch(text):
        if not (seconds := int(interval[1]) * _SECONDS[interval[2][0]]):
            raise ValueError("the interval is zero")
        return [IntervalTrigger(seconds=seconds, start_date=_EPOCH, timezone=UTC)]
    fields = _NICKNAMES.get(text.removeprefix("@"), text).split()
    if len(fields) != 5:
        raise ValueError("it is neither an interval nor a cron line")
    minute, hour, day, month, weekday = fields
    # Where both are restricted, cron takes either the day or the weekday; APScheduler wants both.
    either = not day.startswith("*") and not weekday.startswith("*")
    days = [(day, "*"), ("*", weekday)] if either else [(day, weekday)]
    return [
        CronTrigger(
            minute=minute, hour=hour, day=d, month=month, day_of_week=_by_name(w), timezone=UTC
        )
        for d, w in days
    ]


def _by_name(weekdays: str) -> str:
    """Cron counts weekdays from Sunday and APScheduler from Monday, so hand over their names."""
    weekdays = weekdays.replace("-sun", "-7")
    for number, name in enumerate(_WEEKDAYS):
        weekdays = weekdays.replace(name, str(number))
    return ",".join(_WEEKDAYS[n % 7] for part in weekdays.split(",") for n in _numbers(part))


def _numbers(part: str) -> range:
    if match := _WEEKDAY_RANGE.fullmatch(part):
        first, last, step = match.groups()
        last = last or (first if first and not step else 6)
        if numbers := range(int(first or 0), int(last) + 1, int(step or 1)):
            return numbers
    raise ValueError("weekdays run from 0 (Sunday) to 6, or from sun to sat")
