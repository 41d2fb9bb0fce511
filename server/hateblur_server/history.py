"""How much was hidden, by day, site and category. Counts are all that is kept."""

from collections.abc import Mapping
from datetime import date, timedelta

from msgspec import Struct

from hateblur.results import Category
from hateblur_server.limits import HISTORY_DAYS
from hateblur_server.store import Store

TOP_SITES = 20


class Tally(Struct):
    name: str
    counts: dict[Category, int]


class History(Struct):
    """Every day of the period, oldest first; the sites with most hidden; and the totals."""

    days: list[Tally]
    sites: list[Tally]
    categories: dict[Category, int]


def add(store: Store, site: str, counts: Mapping[Category, int], today: date) -> None:
    with store.transaction() as db:
        if not store.snapshot().state.settings.history:
            return
        db.conn.executemany(
            "INSERT INTO counts (day, site, category, count) VALUES (?, ?, ?, ?) "
            "ON CONFLICT (day, site, category) DO UPDATE SET count = count + excluded.count",
            [(str(today), site, category, count) for category, count in counts.items() if count],
        )
        db.execute("DELETE FROM counts WHERE day <= ?", [str(today - timedelta(HISTORY_DAYS))])


def read(store: Store, days: int, today: date) -> History:
    by_day: dict[str, dict[Category, int]] = {str(today - timedelta(n)): {} for n in reversed(range(days))}
    by_site: dict[str, dict[Category, int]] = {}
    totals: dict[Category, int] = {}
    with store.transaction() as db:
        sql = "SELECT day, site, category, count FROM counts WHERE day BETWEEN ? AND ?"
        for day, site, category, count in db.execute(sql, [min(by_day), max(by_day)]):
            for counts in (by_day[day], by_site.setdefault(site, {}), totals):
                counts[category] = counts.get(category, 0) + count
    sites = sorted(by_site.items(), key=lambda item: (-sum(item[1].values()), item[0]))[:TOP_SITES]
    return History([Tally(*day) for day in by_day.items()], [Tally(*site) for site in sites], totals)


def erase(store: Store) -> None:
    with store.transaction() as db:
        db.execute("DELETE FROM counts")
