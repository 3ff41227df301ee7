"""What becomes of a table's columns. A project keeps the plan, and reads new samples by it."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from typing import Any, cast

from jgcviz.datasets.cells import listed
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.tables.encoding import days
from jgcviz.datasets.tables.table import Table
from jgcviz.errors import InputError
from jgcviz.schema import StoredPlan


@dataclass
class Plan:
    groups: dict[str, list[str]] = field(default_factory=dict)  # each view's columns
    vectors: list[str] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    spellings: dict[str, str] = field(default_factory=dict)  # of dates, as for strptime
    cycles: dict[str, list[str]] = field(default_factory=dict)  # of dates: weekday, hour
    categories: dict[str, list[str]] = field(default_factory=dict)
    texts: list[str] = field(default_factory=list)  # in the order in which they are joined
    text_views: bool = False  # False if the text is only shown
    images: str | None = None
    image_views: bool = False
    side: str | None = None  # the view of the columns that stand beside a text, image or vector
    all_scripts: bool = False  # see `count_texts`
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)  # of deep images

    @classmethod
    def of(cls, stored: StoredPlan) -> "Plan":
        fields: dict[str, Any] = dict(deepcopy(stored))
        if text := fields.pop("text", None):
            fields["texts"] = [text]
        return cls(**fields)

    def stored(self) -> StoredPlan:
        return cast(StoredPlan, asdict(self))

    @property
    def needed(self) -> list[str]:
        """The columns that the views are made from."""
        names = [name for group in self.groups.values() for name in group]
        names += self.texts if self.text_views else []
        return [*names, self.images] if self.images and self.image_views else names


def earlier_plan(table: Table, view_name: str, options: ReadOptions) -> Plan | None:
    """The plan of the table in ``options.like`` that this one resembles most."""
    parts = options.like.reading.get("parts", []) if options.like is not None else []
    plans = [Plan.of(part["plan"]) for part in parts if "plan" in part]
    names = set(table.names)
    plans = [plan for plan in plans if names.intersection(plan.needed)]
    if not plans:
        return None
    ranks = [(len(names & {*one.needed}), -len({*one.needed} - names)) for one in plans]
    best = [plan for plan, rank in zip(plans, ranks, strict=True) if rank == max(ranks)]
    plan = next((one for one in best if view_name in one.groups), best[0])
    if lacking := [name for name in plan.needed if name not in names]:
        views = [view for view, group in plan.groups.items() if set(group) - names]
        purpose = f", needed for the view {listed(views)}" if views else ""
        raise InputError(f"{table.title} lacks the column {listed(lacking)}{purpose}.")
    if len(best) > 1 and len(plan.groups) == 1:  # the columns do not tell which view this is
        plan.side = plan.side and view_name
        plan.groups = {view_name: next(iter(plan.groups.values()))}
    known = Table("", options.like.columns if options.like is not None else {})
    for name in {*plan.dates} & {*known.names} - {*plan.spellings}:  # not kept before format 4
        with suppress(InputError):
            days(known, name, plan.spellings)
    plan.texts = [name for name in plan.texts if name in names]
    plan.images = plan.images if plan.images in names else None
    return plan
