"""Say what an action was, so that undo and redo can tell what they turned."""

from collections.abc import Mapping, Sequence

from jgcviz.arrays import UNLABELED
from jgcviz.store.log import Entry, Kind


def in_words(entry: Entry, class_names: Mapping[int, str], ids: Sequence[str]) -> str:
    def named(class_id: int) -> str:
        return f"“{class_names[class_id]}”" if class_id in class_names else "a former class"

    details = entry.details
    match entry.kind:
        case Kind.LABEL:
            [(class_id, rows), *others] = details["labels"]
            count = sum(len(rows) for _, rows in details["labels"])
            samples = f"sample {ids[rows[0]]}" if count == 1 else f"{count:,} samples"
            if others:
                return f"labeling {samples}"
            if class_id == UNLABELED:
                return f"clearing {samples}"
            return f"labeling {samples} as {named(class_id)}"
        case Kind.ADD_CLASS:
            return f"adding the class “{details['new'][0][1]}”"
        case Kind.RENAME_CLASS:
            return f"editing the class “{details['name']}”"
        case Kind.MERGE_CLASS:
            return f"merging {named(details['class'])} into {named(details['into'])}"
        case Kind.DELETE_CLASS:
            return f"deleting the class {named(details['class'])}"
        case _:
            return "a step of the audit"
