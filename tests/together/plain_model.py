"""What a project must hold after some actions, worked out in the plainest way."""

from dataclasses import dataclass, field


@dataclass
class Action:
    author: str
    kind: str  # label, import, add_class, rename, delete, weak or end_audit
    labels: dict = field(default_factory=dict)
    old: str | None = None
    new: str | None = None
    audit: int | None = None  # the number of the audit that it answers or ends
    source: str | None = None  # of weak labels; it is removed if it has said nothing
    said: dict = field(default_factory=dict)


class PlainModel:
    def __init__(self, ids, labels):
        self.ids, self.shares_twice = list(ids), False
        self.actions = [Action("", "add_class", new=name) for name in sorted(set(labels.values()))]
        self.actions.append(Action("", "import", labels))
        self.audits = []  # the ids that each drew

    def state(self):
        """The class names, and each labeled sample's class. An undone action is simply gone."""
        classes, labels = set(), {}
        for action in self.actions:
            labels |= action.labels
            if action.old:
                labels = {
                    one: action.new if was == action.old else was for one, was in labels.items()
                }
            classes = (classes | {action.new}) - {action.old, None}
        return classes, {sample: name for sample, name in labels.items() if name}

    @property
    def classes(self):
        return sorted(self.state()[0])

    @property
    def labels(self):
        return self.state()[1]

    @property
    def weak(self):
        """What each source says."""
        return {
            source: {one: name for one, name in said.items() if name}
            for source, said in self._said().items()
        }

    @property
    def weak_input(self):
        """What a new project must be given to have the same weak labels."""
        return self.weak

    def _said(self):
        sources = {}
        for action in self.actions:
            if action.source:
                sources.pop(action.source, None)
                sources |= {action.source: action.said} if action.said else {}
            for source, said in sources.items():
                sources[source] = {
                    one: action.new if was and was == action.old else was
                    for one, was in said.items()
                }
        return sources

    def answer(self, place):
        """Some label that can be given now."""
        return self.classes[place % len(self.classes)] if self.classes else None

    def checked(self):
        """The samples whose label was not imported."""
        kinds = {sample: action.kind for action in self.actions for sample in action.labels}
        return {sample for sample in self.labels if kinds[sample] == "label"}

    def label(self, author, labels):
        is_answer = any(labels.get(sample) for sample in self.audited())
        audit = len(self.audits) if is_answer else None
        self.actions.append(Action(author, "label", labels, audit=audit))

    def last_of(self, author):
        return next((one for one in reversed(self.actions) if one.author == author), None)

    def audited(self):
        """The samples that the open audit waits for."""
        steps = [one for one in self.actions if one.audit == len(self.audits)]
        if not self.audits or any(one.kind == "end_audit" for one in steps):
            return []
        answered = {sample for one in steps for sample, name in one.labels.items() if name}
        return [sample for sample in self.audits[-1] if sample not in answered]

    def due_to(self, person):
        """The samples that wait for this person's second opinion."""

        def is_due(sample):
            authors = {one.author for one in self.actions if sample in one.labels}
            return len(authors) == 1 and not authors & {person, ""}

        return [sample for sample in self.labels if self.shares_twice and is_due(sample)]

    def hidden_from(self, person):
        return {*self.audited(), *self.due_to(person)}


class PlainTags(PlainModel):
    """A label is a dict from each answered tag to whether it is given."""

    def __init__(self, ids, labels):
        super().__init__(ids, labels)
        tags = set(labels.values())
        self.actions[-1].labels = {one: {t: t == labels[one] for t in tags} for one in labels}

    def cells(self):
        """The tags, and for each sample's answered ones whether it is given, and by what action."""
        tags, samples = set(), {}
        for action in self.actions:
            for sample, cells in action.labels.items():
                if cells is None:
                    samples.pop(sample, None)
                    continue
                marked = {tag: (is_given, action.kind) for tag, is_given in cells.items()}
                samples[sample] = samples.get(sample, {}) | marked
            for cells in (one for one in samples.values() if action.old in one):
                former = cells.pop(action.old)
                if action.new and former[0] > cells.get(action.new, [-1])[0]:
                    cells[action.new] = former
            tags = (tags | {action.new}) - {action.old, None}
        return tags, samples

    def state(self):
        tags, samples = self.cells()
        return tags, {one: {t: own[t][0] for t in own} for one, own in samples.items()}

    @property
    def labels(self):
        """Of the samples whose tags are all answered."""
        tags, samples = self.state()
        whole = {one: cells for one, cells in samples.items() if cells.keys() == tags}
        return {one: tuple(sorted(filter(cells.get, tags))) for one, cells in whole.items()}

    @property
    def weak_input(self):
        """A source that named only a deleted tag has still denied the others."""
        return {
            source: {one: [name] if name else [] for one, name in said.items()}
            for source, said in self._said().items()
        }

    def answer(self, place):
        return {tag: bool(place >> at & 1) for at, tag in enumerate(self.classes)} or None

    def checked(self):
        cells = self.cells()[1]
        return {one for one in self.labels if all(k == "label" for _, k in cells[one].values())}
