"""Read new samples in batches: from Parquet in bounded memory, and otherwise whole first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from jgcviz.datasets.assembly import require_id_column
from jgcviz.datasets.cells import free_name
from jgcviz.datasets.files import File
from jgcviz.datasets.gaps import with_gaps_marked
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.datasets.registry import bare_name
from jgcviz.datasets.tables.formats import unreadable
from jgcviz.datasets.tables.parquet_stream import ParquetStream
from jgcviz.errors import InputError
from jgcviz.progress import Progress, silent
from jgcviz.schema import Dataset, View


@dataclass(frozen=True)
class Batches:
    count: int  # of samples
    datasets: Iterator[Dataset]  # with ids and views only
    notes: Sequence[str] = ()


def read_batches(
    paths: Sequence[Path],
    options: ReadOptions,
    rows: int,
    progress: Progress = silent,
    complete: Callable[[Dataset], Dataset] | None = None,
) -> Batches:
    """The samples of `read_dataset`, ``rows`` at a time. The ids are checked before any batch.

    ``complete`` takes the encoding over, after a first portion.
    """
    if streams := _parallel_streams(paths, options, progress):
        warnings = [note for stream in streams for note in stream.warnings]
        return Batches(streams[0].count, _side_by_side(streams, rows), warnings)
    whole = read_dataset(paths, replace(options, defers=complete is not None), progress)
    whole = complete(whole) if complete else whole
    return Batches(len(whole), slices(whole, rows), whole.notes)


def slices(dataset: Dataset, rows: int) -> Iterator[Dataset]:
    for start in range(0, len(dataset), rows):
        span = slice(start, start + rows)
        yield Dataset(dataset.ids[span], [_sliced(view, span) for view in dataset.views])


def _sliced(view: View, span: slice) -> View:
    present = None if view.present is None else view.present[span]
    return replace(view, values=view.values[span], present=present)


def _parallel_streams(
    paths: Sequence[Path], options: ReadOptions, progress: Progress
) -> list[ParquetStream]:
    """Empty unless every source is Parquet and all have the same samples in the same order."""
    if not all(path.name.lower().endswith(".parquet") and path.is_file() for path in paths):
        return []
    streams = []
    for done, path in enumerate(paths):
        progress(f"Checking {path.name}", done / len(paths))
        try:
            stream = ParquetStream.of(File.at(path), bare_name(path), options)
        except OSError as error:
            raise unreadable(path.name, error) from error
        if stream is None:
            return []
        streams.append(stream)
    ids = [stream.ids for stream in streams if stream.ids]
    require_id_column(options, [one.name for one in ids], ", ".join(path.name for path in paths))
    in_step = len({one.count for one in streams}) == 1 and len({one.digest for one in ids}) <= 1
    are_alike = len({frozenset(one.plan.needed) for one in streams}) < len(streams)  # as shards are
    return streams if in_step and not are_alike else []


def _side_by_side(streams: Sequence[ParquetStream], rows: int) -> Iterator[Dataset]:
    leader = next((at for at, stream in enumerate(streams) if stream.ids), 0)
    is_filled: dict[str, bool] = {}
    for parts in zip(*(stream.batches(rows) for stream in streams), strict=True):
        views: dict[str, View] = {}
        for view in (view for part in parts for view in part.views):
            name = free_name(view.name, views)
            views[name] = marked = with_gaps_marked(replace(view, name=name), [], is_batch=True)
            is_filled[name] = is_filled.get(name) or marked.missing < len(parts[0])
        yield Dataset(parts[leader].ids, list(views.values()))
    for name in (name for name, filled in is_filled.items() if not filled):
        raise InputError(f"The view {name!r} has no number for any sample.")
