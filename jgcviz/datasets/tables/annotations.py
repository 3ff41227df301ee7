"""Work in progress from Label Studio, doccano and Prodigy: the labels that the person meant."""

import re
from dataclasses import replace
from typing import Any, Final

from jgcviz.datasets.cells import cell_text, listed
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.table import Table
from jgcviz.datasets.tag_cells import is_yes_or_no, several_labels, tags_of_value, written
from jgcviz.datasets.written_lists import literal_of
from jgcviz.errors import InputError
from jgcviz.schema import Role
from jgcviz.tags import Tags
from jgcviz.typed_columns import is_text

_STUDIO_COLUMNS: Final = {
    "annotation_id",
    "annotator",
    "created_at",
    "updated_at",
    "lead_time",
    "agreement",
}
_PRODIGY_KEYS: Final = re.compile(
    r"_.*|answer|accept|label|options|config|spans|tokens|score|priority|meta"
)
_WRITTEN_LIST: Final = re.compile(r"""\[(['"[{].*)?\]|\{"choices".*\}""", re.S)

Records = list[dict[str, Any]]


def plain_records(title: str, records: Records, notes: list[str]) -> tuple[Records, dict[str, str]]:
    """With the answers as a list under ``label``, and without the tool's bookkeeping."""
    if records and all(
        isinstance(one.get("data"), dict) and "annotations" in one for one in records
    ):
        notes.append(f"{title} is from Label Studio. Skipped tasks and predictions give no labels.")
        return [_of_studio(title, row, one) for row, one in enumerate(records)], {
            "label": Role.LABELS
        }
    if any(
        one.get("answer") in ("accept", "reject") and {"label", "accept"} & {*one}
        for one in records
    ):
        notes.append(f"{title} is from Prodigy. Rejected and ignored answers give no labels.")
        return _of_prodigy(records), {"label": Role.LABELS}
    is_doccano = any("Comments" in one and "label" in one for one in records)
    return records, {"label": Role.LABELS, "Comments": Role.SHOWN} if is_doccano else {}


def _of_studio(title: str, row: int, task: dict[str, Any]) -> dict[str, Any]:
    try:
        kept = [one for one in task["annotations"] or () if not one.get("was_cancelled")]
        answers = [result["value"] for one in kept for result in one["result"] if "value" in result]
        names = [name for one in answers for name in one.get("choices", ())]
        names += [path[-1] for one in answers for path in one.get("taxonomy", ())]
    except (AttributeError, LookupError, TypeError) as error:
        raise InputError(
            f"{title}, row {row + 1}: its annotations are not as Label Studio writes them."
        ) from error
    if not names and any("labels" in key for one in answers for key in one):
        raise InputError(
            f"{title}, row {row + 1}: its annotations mark regions, not whole samples."
        )
    return {"id": task.get("id", row), **task["data"], "label": names}


def _of_prodigy(records: Records) -> Records:
    """It asks about a sample once for each label."""
    samples: dict[object, dict[str, Any]] = {}
    for row, one in enumerate(records):
        own = {key: value for key, value in one.items() if not _PRODIGY_KEYS.fullmatch(key)}
        key = str(one.get("_input_hash", one.get("id", one.get("text", row))))
        sample = samples.setdefault(key, own | {"label": []})
        options = {
            str(o.get("id")): o.get("text") for o in one.get("options") or () if isinstance(o, dict)
        }
        if one.get("answer") == "accept":
            chosen = one.get("accept", [one.get("label")]) or ()
            sample["label"] += [
                name if isinstance(name, str) else options.get(str(name), name) for name in chosen
            ]
    return list(samples.values())


def with_studio_roles(table: Table) -> Table:
    """In Label Studio's flat exports, the answers are the column that only annotated rows fill."""
    if not {"annotation_id", "annotator"} <= table.columns.keys():
        return table
    annotated = [bool(cell) for cell in table.texts("annotation_id")]
    answers = [
        name
        for name, column in table.columns.items()
        if name not in _STUDIO_COLUMNS and is_text(column)
        for cells in [table.texts(name)]
        if 1 < len(set(cells)) < len(cells) and all(map(bool.__le__, map(bool, cells), annotated))
    ]
    roles = dict.fromkeys(_STUDIO_COLUMNS & table.columns.keys(), Role.SHOWN)
    if len(answers) == 1:
        roles[answers[0]] = Role.LABELS
    else:
        table.notes.append(f"{table.title} is from Label Studio. Name its answers with --labels.")
    return replace(table, roles=table.roles | roles)


def label_cells(table: Table, name: str, ids: list[str] | None, options: ReadOptions) -> list[str]:
    """A list of one class is that class, unless they are tags."""
    cells = table.texts(name) if table.words(name, 1) else table.columns[name].to_pylist()
    for row, cell in enumerate(cells):
        if isinstance(cell, str) and _WRITTEN_LIST.fullmatch(cell):
            cell = cell if (value := literal_of(cell)) is None else value
        if options.tags and isinstance(cell, dict) and cell and is_yes_or_no(cell):
            cells[row] = written(tags_of_value(cell, table.place(row, name)))
            continue
        names = cell.get("choices", [cell]) if isinstance(cell, dict) else cell
        if not isinstance(names, list):
            continue
        different = list(dict.fromkeys(map(cell_text, names)))
        has_spans = any(isinstance(one, list | dict) for one in names)
        if has_spans or (different[1:] and not options.tags):
            sample = f"the sample {ids[row]!r}" if ids else "the sample"
            finding = f"{table.place(row, name)}: {sample} has"
            if has_spans:
                spans = f"marked spans, {listed(different, 3)}"
                raise InputError(f"{finding} {spans}. Label whole samples, or use --labels none.")
            raise several_labels(f"{finding} several labels, {listed(different, 3)}.", options)
        # Other tools write an empty list for a sample that nobody has seen.
        is_unseen = not different and name in table.roles and isinstance(cells[row], list)
        is_list = options.tags and not is_unseen
        cells[row] = written(Tags.of(filter(None, different))) if is_list else "".join(different)
    return list(map(cell_text, cells))
