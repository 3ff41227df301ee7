"""Turn the columns that ``weak_labels`` names into class names and confidences."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from jgcviz.datasets.cells import NO_NUMBER, listed, strings_of
from jgcviz.datasets.class_names import class_names, spelling_key, spelling_notes
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.roles import has_fractions
from jgcviz.datasets.tag_cells import require_one_class, tag_texts
from jgcviz.errors import InputError
from jgcviz.schema import Dataset, Role
from jgcviz.tags import Tags, renamed

_SURE = re.compile(r"(?i)confidence|certainty|probab|\b(conf|prob|score)\b")
_LEVELS = {"low": 1.0, "medium": 2.0, "high": 3.0}
_MARKUP = "\"'*`“” "
_RARE = 0.05  # of an even share
_OPEN = Role.FEATURE, Role.SHOWN


def with_weak_columns(dataset: Dataset, options: ReadOptions) -> Dataset:
    """A batch may lack the columns that the project's first samples had."""
    columns, roles, found = dict(dataset.columns), dict(dataset.roles), []
    known = [*options.classes, *dataset.classes]
    for column, wanted in options.weak_columns:
        if not _has(dataset, column, options):
            continue
        title, cells = f"The column {column!r}", strings_of(columns[column]).to_pylist()
        if has_fractions(cells):
            raise InputError(
                f"--weak-labels: {column!r} holds fractions, and no classes. If they are "
                f"confidences, write COLUMN:{column}."
            )
        names, said = _names(cells, known, title, dataset.notes, options)
        counts = Counter(name for name in said if name and name not in known)
        if rare := [
            name for name, count in counts.items() if count <= len(names) * _RARE / len(counts)
        ]:
            dataset.notes.append(
                f"{title} seldom says {listed(rare)}. Each is a class, unless --unlabeled names it."
            )
        known += filter(None, dict.fromkeys(said))
        columns[column], roles[column] = pa.array(names, pa.string()), Role.WEAK
        if confidence := wanted if wanted and _has(dataset, wanted, options) else None:
            cells = strings_of(dataset.columns[confidence]).to_pylist()
            numbers = {cell: _confidence(cell) for cell in set(cells)}
            for at in (at for at, cell in enumerate(cells) if numbers[cell] == math.inf):
                raise InputError(
                    f"--weak-labels: the confidence {confidence!r} of the sample "
                    f"{dataset.ids[at]!r} is {cells[at][:60]!r}, which is no number."
                )
            columns[confidence] = pa.array([numbers[cell] for cell in cells], pa.float64())
            roles[confidence] = Role.CONFIDENCE
        found.append((column, confidence))
        beside = f", with the confidence in {confidence!r}" if confidence else ""
        filled = f"{sum(map(bool, names)):,} of {len(names):,} samples"
        dataset.notes.append(f"{title} gives weak labels{beside}: {filled}.")
    if not found:
        return dataset
    if options.like is None:
        hinted = [name for name, role in roles.items() if role in _OPEN and _SURE.search(name)]
        if hinted and not any(confidence for _, confidence in found):
            dataset.notes.append(
                f"If {hinted[0]!r} holds the confidence of {found[0][0]!r}, give it that role: "
                f"--weak-labels {found[0][0]}:{hinted[0]}."
            )
        dataset.notes.extend(spelling_notes(set(known) - set(dataset.classes)))
    reading = dataset.reading.copy()
    reading["weak_columns"] = found
    return replace(dataset, columns=columns, roles=roles, reading=reading)


def _names(
    cells: list[str], known: list[str], title: str, notes: list[str], options: ReadOptions
) -> tuple[list[str | None], list[str | None]]:
    """Each cell's class or tags, and every mention of a name."""
    if not options.tags:
        names = class_names(cells, title, notes, known)
        names = [None if name in options.unlabeled else name for name in names]
        require_one_class(names, title, options)
        return (names := _spelled_alike(names, known, title, notes)), names
    texts = tag_texts(cells, title, notes, options)
    said: list[str | None] = [name for text in texts if text for name in Tags.parse(text).given]
    spelled = _spelled_alike(said, known, title, notes)
    return renamed(texts, dict(zip(said, spelled, strict=True)).get), spelled


def _has(dataset: Dataset, column: str, options: ReadOptions) -> bool:
    role = dataset.roles.get(column)
    if role not in (None, Role.SHOWN):
        raise InputError(f"--weak-labels: the column {column!r} has the role {role} already.")
    if role is None and not (options.like and column in options.like.columns):
        raise InputError(
            f"--weak-labels: there is no column {column!r}. "
            f"The columns are {listed(dataset.columns, 10)}."
        )
    return role is not None


def _spelled_alike(
    names: list[str | None], known: Sequence[str], title: str, notes: list[str]
) -> list[str | None]:
    """A model writes "Sports." for "sports". A known class's spelling wins, or the commonest."""
    counts, spellings = Counter(filter(None, names)), dict[str, str]()
    for name in (*known, *(name for name, _ in counts.most_common())):
        spellings.setdefault(spelling_key(name.strip(_MARKUP)), name)
    changes: dict[str | None, str] = {
        name: usual
        for name in counts
        if name not in known and (usual := spellings[spelling_key(name.strip(_MARKUP))]) != name
    }
    if changes:
        others = listed(filter(None, changes))
        notes.append(f"{title}: {others} is read as {listed(changes.values())}.")
    return [changes.get(name, name) for name in names]


def _confidence(cell: str) -> float | None:
    """Infinite for what is no number."""
    text = cell.strip().lower()
    if not text or text in NO_NUMBER:
        return None
    try:
        number = float(text.removesuffix("%").replace(",", "."))
    except ValueError:
        return _LEVELS.get(text, math.inf)
    return math.inf if not math.isfinite(number) else number / (100 if text.endswith("%") else 1)
