"""The log as it reads once an addition has been taken out."""

from dataclasses import replace

from jgcviz.store import weak
from jgcviz.store.log import Entry, Kind

_CLASS_DETAILS = ("new", "keys", "keyed_below", "groups", "split")


def without_withdrawn(entries: list[Entry]) -> list[Entry]:
    """Later additions use a withdrawn one's rows again, so nothing said of those may remain."""
    for at, withdrawal in enumerate(entries):
        if withdrawal.kind is not Kind.WITHDRAW or "rows" not in withdrawal.details:
            continue
        end, batch = withdrawal.details["rows"], withdrawal.details["withdrawn"]
        void = {entry.id for entry in entries[:at] if entry.details.get("batch") == batch}
        for place, entry in enumerate(entries[:at]):
            votes = [
                [answer, kept]
                for answer, rows in entry.details.get("labels", ())
                if (kept := [row for row in rows if row < end])
            ]
            is_moot = (entry.kind is Kind.LABEL and not votes) or (
                entry.kind is Kind.REMARK and entry.details["row"] >= end
            )
            if {entry.id, entry.target} & void or is_moot:
                void.add(entry.id)
                classes = {k: one for k, one in entry.details.items() if k in _CLASS_DETAILS}
                entries[place] = replace(entry, kind=Kind.WITHDRAW, details=classes, target=None)
            elif entry.kind is Kind.LABEL:
                entries[place] = replace(entry, details=entry.details | {"labels": votes})
            elif changes := [weak.before_row(one, end) for one in weak.changes_of(entry)]:
                entries[place] = replace(entry, details=entry.details | {"weak": changes})
    return entries
