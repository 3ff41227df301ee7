"""Recover a project's log, and say in words how that went."""

from contextlib import closing
from itertools import groupby
from pathlib import Path

from jgcviz.store.folder import ProjectFolder
from jgcviz.store.recovery import Recovery, recover

_MOST_GAPS = 20


def recover_project(folder: Path) -> list[str]:
    done = recover(folder)
    with closing(ProjectFolder(folder, writable=False)) as opened:
        labels, entries = int((opened.book.labels.of_row >= 0).sum()), len(done.entries)
    if done.set_aside is None:
        return [f"The log is whole: {entries:,} entries, {labels:,} labels. Nothing changed."]
    said = [f"Recovered {entries - len(done.lost):,} of {entries:,} entries: {labels:,} labels."]
    said += (gaps := _gaps(done))[:_MOST_GAPS]
    if len(gaps) > _MOST_GAPS:
        said.append(f"There are {len(gaps) - _MOST_GAPS:,} more such gaps.")
    if not done.knows_end:
        last = max((one.time for one in done.entries if one.id not in done.lost), default="")
        since = f"after {_moment(last)}" if last else "at all"
        said.append(f"There was no backup, so whatever was done {since} may be lost too.")
    elif not done.lost:
        said.append("Nothing was lost.")
    return [*said, f"The damaged files are kept in {done.set_aside}."]


def _gaps(done: Recovery) -> list[str]:
    lines = []
    for _, run in groupby(enumerate(done.lost), lambda pair: pair[1] - pair[0]):
        ids = [number for _, number in run]
        first, last = ids[0], ids[-1]
        when = [f"after {_moment(done.entries[first - 2].time)}"] if first > 1 else []
        when += [f"before {_moment(one.time)}" for one in done.entries[last : last + 1]]
        which = f"entries {first:,} to {last:,}" if last > first else f"entry {first:,}"
        lines.append(", made ".join(filter(None, [f"Lost: {which}", " and ".join(when)])) + ".")
    return lines


def _moment(time: str) -> str:
    return f"{time[:19].replace('T', ' ')} UTC"
