"""Mend a project's log, check its data, and say in words how that went."""

from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from jgcviz.core.rescuing import write_rescued
from jgcviz.store.log import moment
from jgcviz.store.recovery import Recovery, recover
from jgcviz.store.rescue import Rescue, rescue

_MOST_GAPS = 20


def recover_project(folder: Path) -> list[str]:
    done, found = recover(folder), rescue(folder)
    return [*_about_log(done, found), *_about_data(folder, found)]


def _about_log(done: Recovery, found: Rescue) -> list[str]:
    labels, entries = len(found.labels.evidence.samples), len(done.entries)
    if found.doubt:
        return [f"The log holds {entries:,} sound entries, {labels:,} labels.", found.doubt]
    if done.set_aside is None:
        return [f"The log is whole: {entries:,} entries, {labels:,} labels. Nothing changed."]
    said = [f"Recovered {entries - len(done.lost):,} of {entries:,} entries: {labels:,} labels."]
    said += (gaps := _gaps(done))[:_MOST_GAPS]
    if len(gaps) > _MOST_GAPS:
        said.append(f"There are {len(gaps) - _MOST_GAPS:,} more such gaps.")
    said += [
        f"Entry {number:,}, made {moment(done.entries[number - 1].time)}, may be wrong: its copies "
        "differed and had no checksums, so the backup's was taken."
        for number in done.unsure[:_MOST_GAPS]
    ]
    return [*said, *_about_end(done), f"The damaged files are kept in {done.set_aside}."]


def _about_end(done: Recovery) -> list[str]:
    lost = set(done.lost)
    last = max((one.time for one in done.entries if one.id not in lost), default="")
    since = f"whatever was done {f'after {moment(last)}' if last else 'at all'}"
    if done.end is None:
        return [f"There is no record of where the log ended, so {since} may be lost."]
    is_whole = not (lost or done.unsure)
    if done.end.is_closed:
        return ["Nothing was lost."] if is_whole else []
    if not is_whole:
        return [f"If the power failed, {since} may be lost too."]
    return [f"Nothing was lost, unless the power failed: then {since} may be."]


def _about_data(folder: Path, found: Rescue) -> list[str]:
    said = [f"{one}." if one.stops_work else one.warning() for one in found.damage]
    if not any(one.stops_work for one in found.damage):
        return said
    path = folder / f"rescued-labels-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.csv"
    return [
        *said,
        *write_rescued(found, path),
        "The project opens again once you put back what is damaged from a copy."
        + " Or read your sources into another --project, with that file as --labels."
        * (not found.additions),
    ]


def _gaps(done: Recovery) -> list[str]:
    lines = []
    for _, run in groupby(enumerate(done.lost), lambda pair: pair[1] - pair[0]):
        ids = [number for _, number in run]
        first, last = ids[0], ids[-1]
        when = [f"after {moment(done.entries[first - 2].time)}"] if first > 1 else []
        when += [f"before {moment(one.time)}" for one in done.entries[last : last + 1]]
        which = f"entries {first:,} to {last:,}" if last > first else f"entry {first:,}"
        lines.append(", made ".join(filter(None, [f"Lost: {which}", " and ".join(when)])) + ".")
    return lines
