"""Say what an action was, so that undo and redo can tell what they turned."""

from collections.abc import Mapping, Sequence

from jgcviz.arrays import UNLABELED
from jgcviz.store.classes import Classes
from jgcviz.store.ledger import CLASS_CHANGES, Ledger
from jgcviz.store.log import Entry, Kind
from jgcviz.store.tag_sheet import classes_in
from jgcviz.words import counted


def in_words(entry: Entry, class_names: Mapping[int, str], ids: Sequence[str], noun: str) -> str:
    def named(class_id: int) -> str:
        return f"“{class_names[class_id]}”" if class_id in class_names else f"a former {noun}"

    details = entry.details
    if "split" in details:
        return f"splitting {named(details['split']['class'])}"
    match entry.kind:
        case Kind.LABEL:
            [(answer, rows), *others] = details["labels"]
            named_rows = sum(len(rows) for _, rows in details["labels"])
            count = named_rows - len(details.get("stale", ()))
            samples = f"sample {ids[rows[0]]}" if named_rows == 1 else counted(count, "sample")
            if not isinstance(answer, int):
                tags = {tag for one, _ in details["labels"] for tag in classes_in(one)}
                if len(tags) != 1:
                    return f"tagging {samples}"
                verb = "checking" if others else "giving" if answer["yes"] else "denying"
                return f"{verb} the tag {named(*tags)} on {samples}"
            if others:
                return f"labeling {samples}"
            if answer == UNLABELED:
                return f"clearing {samples}"
            return f"labeling {samples} as {named(answer)}"
        case Kind.ADD_CLASS:
            return f"adding the {noun} “{details['new'][0][1]}”"
        case Kind.RENAME_CLASS:
            name = f"“{details['name']}”" if "name" in details else named(details["class"])
            return f"editing the {noun} {name}"
        case Kind.MERGE_CLASS:
            return f"merging {named(details['class'])} into {named(details['into'])}"
        case Kind.DELETE_CLASS:
            return f"deleting the {noun} {named(details['class'])}"
        case Kind.GROUP:
            return "a change of groups"
        case Kind.REMARK if "pinned" in details:
            return f"{'un' * (not details['pinned'])}pinning sample {ids[details['row']]}"
        case Kind.REMARK:
            return f"{'un' * (details['note'] is None)}flagging sample {ids[details['row']]}"
        case Kind.WEAK:
            [change] = details["weak"]
            verb = "adding" if change["rows"] else "removing"
            return f"{verb} the weak labels “{change['source']}”"
        case Kind.TAKE_BACK if "labels_of" in details:
            return f"taking back all labels of {details['labels_of'] or 'people with no name'}"
        case Kind.TAKE_BACK:
            return f"taking back {counted(len(details['taken']), 'action')}"
        case _:
            return "a step of the audit"


def shortfall(entry: Entry, before: Classes, ledger: Ledger) -> str | None:
    """What to say instead, where later actions have kept an undo or a redo from taking effect."""
    after, noun = ledger.labels.classes, ledger.labels.noun
    if entry.kind is Kind.ADD_CLASS and entry.id in ledger.undone:
        made = (after.living.get(new[0]) for new in entry.details.get("new", ()))
        kept = next(filter(None, made), None)
        return f"The {noun} “{kept.name}” stays, because it has been used since." if kept else None
    if entry.kind in CLASS_CHANGES and before.living == after.living:
        return f"Nothing changed, because that {noun} has been edited again since."
    rows = [row for _, rows in entry.details.get("labels", ()) for row in rows]
    later = sum(vote.entry.id > entry.id for vote in map(ledger.deciding_vote, rows) if vote)
    if not later:
        return None
    done = "taken back" if entry.id in ledger.undone else "restored"
    keep = counted(later, "sample keeps", "samples keep")
    return f"Your answer is {done}, but {keep} what was given there since."
