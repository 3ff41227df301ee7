"""Make the views and the previews that a plan asks for."""

from dataclasses import dataclass, field, replace

import numpy as np

from jgcviz.arrays import Array
from jgcviz.datasets import first_portion
from jgcviz.datasets.cells import listed
from jgcviz.datasets.images import files, stacks
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.pretrained import choose_encoders, length_notes
from jgcviz.datasets.tables import encoding
from jgcviz.datasets.tables.plan import Plan
from jgcviz.datasets.tables.planning import FEW_COLUMNS, picture_files
from jgcviz.datasets.tables.table import Table
from jgcviz.datasets.tables.text_columns import joined_texts
from jgcviz.datasets.tables.vectors import vectors
from jgcviz.features.encoders import defaults
from jgcviz.features.encoders.encoder import cost_of
from jgcviz.features.text import count_texts
from jgcviz.progress import Progress
from jgcviz.schema import Pictures, View, ViewKind


@dataclass
class TableViews:
    views: list[View] = field(default_factory=list)
    pictures: Pictures | None = None
    texts: list[str] | None = None
    marks: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    waiting: list[int] = field(default_factory=list)
    awaits_encoders: bool = False

    def add(self, views: list[View], pictures: Pictures, notes: list[str]) -> None:
        self.views += views
        self.pictures = self.pictures or pictures
        self.notes += notes


def make_views(table: Table, plan: Plan, options: ReadOptions, progress: Progress) -> TableViews:
    made = TableViews(notes=_notes(table, plan, options))
    columns, postpones = [], options.postpones_encoders
    options = replace(options, postpones_encoders=False)  # flattened images cannot wait
    for name, group in plan.groups.items():
        view = _view(table, name, group, plan)
        if (stack := stacks.unflatten(view.values, options)) is None:
            columns.append(view)
        else:
            made.add(*stacks.describe_stack(stack, name, options, progress))
    defers = options.defers and not made.views and plan.text_views != plan.image_views
    options = replace(options, defers=defers, postpones_encoders=postpones and not made.views)
    if plan.texts:
        made.texts = joined_texts(table, plan.texts)
        if plan.text_views:
            add_text_views(made, made.texts, plan.all_scripts, options, progress)
    if plan.images is not None:
        named = picture_files(table, plan.images, options)
        described = files.describe_files(
            named, table.title, plan.ranges, options, progress, views=plan.image_views
        )
        made.add(described.views, described.pictures, described.notes)
        made.waiting += described.waiting
        made.awaits_encoders |= described.awaits_encoders
        made.marks = [file.mark() if file else "" for file in named]
    made.views = [_beside(made, view, plan) for view in columns] + made.views
    return made


def _beside(made: TableViews, view: View, plan: Plan) -> View:
    """A few columns, such as a date and a channel, do not make up for an empty text."""
    if not (raw := made.views) or view.kind is ViewKind.ARRAY:
        return view
    if view.kind is ViewKind.TABLE:
        return replace(view, kind=ViewKind.ARRAY)  # named by the user, or wide: a full view
    has_raw = [one.present for one in raw if one.present is not None]
    if len(plan.groups[view.name]) >= FEW_COLUMNS or len(has_raw) < len(raw):
        return view
    present = np.any(has_raw, axis=0)
    present[made.waiting] = True
    return replace(view, present=present)


def _view(table: Table, name: str, group: list[str], plan: Plan) -> View:
    if len(group) == 1 and group[0] in plan.vectors:
        return View(name, vectors(table, group[0]))
    blocks, columns = zip(*(_block(table, column, plan) for column in group), strict=True)
    kind = ViewKind.SIDE if name == plan.side else ViewKind.TABLE
    names = tuple(one for of in columns for one in of)
    return View(name, np.column_stack(blocks), None, names, kind)


def _block(table: Table, name: str, plan: Plan) -> tuple[Array, list[str]]:
    """One column's features, and their names."""
    if name in plan.vectors:
        values = vectors(table, name)
        return values, [f"{name}[{at}]" for at in range(values.shape[1])]
    if name in plan.categories:
        categories = plan.categories[name]
        names = [f"{name}={category}" for category in categories]
        return encoding.one_hot(table.texts(name), categories), names
    if name in plan.dates:
        days, cycles = encoding.days(table, name, plan.spellings), plan.cycles.get(name, [])
        values = np.column_stack([days, *(encoding.cycle(days, one) for one in cycles)])
        return values, [name, *(f"{name}={one}" for one in cycles)]
    return table.numbers.required(name), [name]


def add_text_views(
    made: TableViews, texts: list[str], all_scripts: bool, options: ReadOptions, progress: Progress
) -> None:
    chosen = choose_encoders("texts", lambda: defaults.for_texts(texts), options, progress)
    made.notes += chosen.notes + length_notes(texts, chosen.encoders)
    made.awaits_encoders = chosen.is_postponed
    if options.defers and options.is_dry:
        made.waiting = [row for row, text in enumerate(texts) if text.strip()]
    elif options.defers and chosen.are_wanted:
        costs = [cost_of(text) if text.strip() else 0 for text in texts]
        made.waiting = first_portion.later_rows(costs, first_portion.FIRST_CHARACTERS)
    if later := set(made.waiting):
        texts = ["" if row in later else text for row, text in enumerate(texts)]
    written = np.array([bool(text.strip()) for text in texts], bool)
    present = None if written.all() else written
    for name, counts in count_texts(texts, progress, all_scripts=all_scripts).items():
        made.views.append(View(name, counts, present, kind=ViewKind.WORDS))
    made.views += [one.view(one.texts(texts, progress), present) for one in chosen.encoders]


def _notes(table: Table, plan: Plan, options: ReadOptions) -> list[str]:
    notes = []
    if plan.categories:
        notes.append(f"encoded as one feature a category: {listed(plan.categories, 20)} (--ignore)")
    if plan.dates:
        notes.append(f"dates, as features: {listed(plan.dates, 20)}")
    if plan.texts and not options.text_columns:
        use = "is shown and gives views" if plan.text_views else "is shown"
        names = " and ".join(map(repr, plan.texts))
        notes.append(f"the text in {names} {use} (--text-column, --ignore)")
    if (
        plan.images is not None
        and options.image_column is None
        and plan.images not in table.pictures
    ):
        use = "are shown and give the views" if plan.image_views else "are shown"
        notes.append(f"the images that {plan.images!r} names {use} (--image-column, --ignore)")
    return [f"{table.title}: {note}." for note in notes]
