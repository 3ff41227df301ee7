"""The public `Project`."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, fields, replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from jgcviz.core.adding import read_more
from jgcviz.core.copying import copy_as_tags
from jgcviz.core.exports.exporting import Contents, export_to_file, format_of
from jgcviz.core.exports.own_table import own_frame
from jgcviz.core.exports.remarked import flags_table, guideline_table, with_groups_and_flags
from jgcviz.core.inspection.explanation import Reasons, explain
from jgcviz.core.intake.addition import Addition, planned
from jgcviz.core.intake.encoders import encoders_of
from jgcviz.core.labeling import history, team
from jgcviz.core.labeling.review import disputes_of, doubts
from jgcviz.core.labeling.splitting import ProposedPart, proposed_parts, split_by_ids
from jgcviz.core.llm.asker import Asker, Disclosure, disclosure, planned_run
from jgcviz.core.llm.run import Run, Task, Usage
from jgcviz.core.model.asking import QueueRequest
from jgcviz.core.model.choice import ModelChoice, ModelSpec
from jgcviz.core.opening import require_no_options
from jgcviz.core.prediction.predictor import Predictor
from jgcviz.core.prediction.results import Results
from jgcviz.core.quality.audits import answer_marks, start_audit
from jgcviz.core.quality.hunt_report import Hunt
from jgcviz.core.quality.hunting import rows_to_recall
from jgcviz.core.quality.hunts import CONFIDENCE, end_hunt
from jgcviz.core.quality.reaching import rows_to_reach
from jgcviz.core.quality.report import Report
from jgcviz.core.quality.standing import Standing, checked_target, trust
from jgcviz.core.recovering import recover_project
from jgcviz.core.search.finder import Finder
from jgcviz.core.search.query import Query
from jgcviz.core.visibility import Visible
from jgcviz.core.weak_labels import accounts_table, said_by_mapping
from jgcviz.core.workspace import Workspace
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.pretrained import log_warnings
from jgcviz.datasets.reading import read_dataset
from jgcviz.datasets.tag_cells import tags_of_value
from jgcviz.errors import InputError, ProjectError
from jgcviz.late_imports import importing
from jgcviz.progress import silent
from jgcviz.progress_bar import progress_bar
from jgcviz.store.folder import is_project, require_vacant
from jgcviz.store.log import Origin
from jgcviz.tags import Tags

if TYPE_CHECKING:
    from jgcviz.core.prediction.classifier import Classifier
    from jgcviz.web.notebook import BackgroundServer, Frame


class Project:
    """A data set, its labels and a model that follows them, kept in a folder.

    Make one with `create` or `open`. Every method may be called from any thread.
    """

    _last: Results  # what a closed project still answers from

    def __init__(self, workspace: Workspace) -> None:
        self.folder = workspace.folder.path
        self._open: Workspace | None = workspace
        self._finder: Finder | None = None
        self._server: BackgroundServer | None = None
        self._lock = threading.Lock()  # for starting the server, and for closing
        workspace.intake.encode_pending()

    @classmethod
    def create(
        cls,
        folder: str | PathLike[str],
        sources: Any,
        *,
        labels: Any = None,
        truth: Any = None,
        model: ModelSpec = None,
        background: bool = False,
        **options: Any,
    ) -> Self:
        """Read the sources into a new project folder, and open it.

        Parameters
        ----------
        sources : path, array or DataFrame, or a list or dict of them
        labels, truth : column name, path, mapping from id to class, or one value a sample
            The labels to start from, and ground truth that the model never sees.
        model : str or dict
            A model's name, or a dict of ``name`` and parameters.
        background : bool
            Return once a first portion of the texts or photos is encoded. `suggest` and `label`
            work on that while the rest joins; whatever speaks of all samples waits for them.
        **options
            How to read the sources; the commands' options, with underscores. With ``tags=True`` a
            sample has any number of classes, and the source may be a project to copy.
        """
        choice = ModelChoice.parse(model)
        require_vacant(Path(folder))
        reading = ReadOptions.of(labels=labels, truth=truth, **options)
        if reading.tags and isinstance(sources, str | PathLike) and is_project(Path(sources)):
            others = options | {"labels": labels, "truth": truth, "model": model}
            require_no_options(others | {"tags": None, "tag_separator": None})
            copy_as_tags(Path(sources), Path(folder), reading.tag_separator)
            return cls.open(folder)
        with progress_bar() as progress:
            dataset = read_dataset(sources, replace(reading, defers=background), progress)
        return cls(Workspace.create(Path(folder), dataset, choice))

    @classmethod
    def open(cls, folder: str | PathLike[str], *, read_only: bool = False) -> Self:
        """Open a project. One program at a time may write to it, and any number may read."""
        return cls(Workspace(Path(folder), writable=not read_only))

    @staticmethod
    def recover(folder: str | PathLike[str]) -> list[str]:
        """As ``jgcviz recover``, for a project that does not open. Returns what that prints."""
        return recover_project(Path(folder))

    @property
    def ids(self) -> list[str]:
        """Every sample's id, in order."""
        workspace = self._open
        return list(workspace.dataset.ids if workspace else self._last.ids)

    @property
    def classes(self) -> list[str]:
        """The class names, in the order in which they were added."""
        workspace = self._open
        return list((workspace.book if workspace else self._last).labels.classes.names.values())

    @property
    def model(self) -> dict[str, Any]:
        """The model's name and changed parameters. Set it to whatever `create` takes."""
        workspace = self._open
        return (workspace.inputs() if workspace else self._last).choice.spec()

    @model.setter
    def model(self, model: ModelSpec) -> None:
        self._workspace.choose(ModelChoice.parse(model), Origin())

    @property
    def encoders(self) -> list[str]:
        """The pretrained models in use. Set it to others, to ``[]``, or to None for the usual."""
        return encoders_of(self._workspace.dataset)

    @encoders.setter
    def encoders(self, models: str | PathLike[str] | Sequence[str] | None) -> None:
        chosen = None if models is None else ReadOptions.of(encoders=models).encoder_models
        with progress_bar() as progress:
            self._whole().intake.set_encoders(chosen, Origin(), progress)

    def add(self, sources: Any, *, author: str | None = None, **options: Any) -> list[str]:
        """Add samples, and return the ids of the new ones. They have predictions at once.

        A known id with the same content is passed over, and one with other content is refused.
        """
        workspace = self._whole()
        new = read_more(workspace.inputs(), sources, options)
        log_warnings(new.notes)
        return workspace.intake.add(new, _origin(author))

    def preview_add(self, sources: Any, **options: Any) -> Addition:
        """What `add` would do: how many samples are ``new`` and ``known``, and so on."""
        inputs = self._whole().inputs()
        return planned(inputs.dataset, inputs.labels, read_more(inputs, sources, options))[1]

    def undo_add(self, *, author: str | None = None) -> list[str]:
        """Take the last addition out again, with the labels that came with it. Returns its ids.

        It is refused while somebody's label lies on one of its samples, or after a later audit.
        """
        return self._workspace.withdraw(_origin(author))

    def suggest(
        self,
        count: int = 1,
        *,
        strategy: str = "influence",
        among: Iterable[str] | None = None,
        seeking: str | None = None,
    ) -> list[str]:
        """The ids of the best unlabeled samples to ask about, best first.

        Perhaps only ``among`` some ids, or the likeliest members of the class ``seeking``.
        """
        if self._open is None:
            with self.open(self.folder, read_only=True) as reopened:
                return reopened.suggest(count, strategy=strategy, among=among, seeking=seeking)
        if not isinstance(count, Integral) or count < 0:
            raise InputError(f"count must be a whole number of at least 0, not {count!r}.")
        workspace = self._workspace if among is None and seeking is None else self._whole()
        sought = None if seeking is None else workspace.book.class_named(seeking)
        request = QueueRequest.of(strategy, seeking=sought)
        rows = None if among is None else np.fromiter(map(workspace.dataset.row, among), int)
        rows = workspace.model.next_rows(request, count, np.zeros(0, int), rows)
        return list(workspace.dataset.id_column[rows])

    def find(
        self,
        text: str | None = None,
        *,
        like: Iterable[str] | None = None,
        where: Mapping[str, Any] | None = None,
        limit: int | None = None,
    ) -> list[str]:
        """The ids that fit the words, are ``like`` those ids, and meet the conditions; best first.

        ``where`` maps a column, or ``label``, ``source``, ``author`` or ``probability``, to a
        value, a list of values, or a tuple of two bounds.
        """
        if limit is not None and (not isinstance(limit, Integral) or limit < 0):
            raise InputError(f"limit must be a whole number of at least 0, not {limit!r}.")
        workspace = self._whole()
        visible = Visible.everything(workspace, None)
        query = Query.of_python(visible, text, like, where)
        if query.like or any(one.field.startswith("@") for one in query.where):
            visible = Visible.everything(workspace, workspace.model.current())
        finder = self._finder = self._finder or Finder(workspace.model.meaning)
        return list(visible.dataset.id_column[finder.rows(visible, query, None, limit)])

    def label(self, labels: Mapping[str, Any], *, author: str | None = None) -> None:
        """Label samples as one action. Returns once it is saved and the scores are updated.

        A new name creates its class, and None clears a label. In a project of tags, a list gives
        its tags and denies the others, and a dict of True and False leaves the others open.
        """
        if not hasattr(labels, "items"):
            raise InputError(f"labels must map ids to classes, not be a {type(labels).__name__}.")
        dataset, known = self._workspace.dataset, self._workspace.book.labels.classes.by_name
        rows_by_name: defaultdict[str | None, list[int]] = defaultdict(list)
        for sample, name in labels.items():
            if dataset.has_tags and name is not None:
                name = tags_of_value(name, repr(sample), known).text
            elif not isinstance(name, str | Integral | None):
                hint = " Several need a project made with tags=True." * isinstance(name, list)
                raise InputError(
                    f"The class of {sample!r} must be text or None, not {name!r}.{hint}"
                )
            rows_by_name[None if name is None else str(name)].append(dataset.row(sample))
        if rows_by_name:
            with self._workspace.changing() as book:
                book.label(rows_by_name, _origin(author), marks=answer_marks(book, rows_by_name))

    def add_weak_labels(
        self,
        name: str,
        mapping: Mapping[str, Any],
        *,
        confidence: Mapping[str, float] | None = None,
        author: str | None = None,
    ) -> None:
        """Labels that may be wrong, as one action. They replace any earlier ones of that name."""
        workspace = self._workspace
        said = said_by_mapping(workspace.dataset, workspace.book.labels, name, mapping, confidence)
        with workspace.changing() as book:
            book.set_weak_labels(said, _origin(author))
        workspace.model.learned_so_far(silent)

    def remove_weak_labels(self, name: str, *, author: str | None = None) -> None:
        with self._workspace.changing() as book:
            book.remove_weak_labels(name, _origin(author))

    def weak_sources(self) -> pd.DataFrame:
        """A row a source: ``labels``, ``answered``, ``agreed``, ``right`` and ``disputed``."""
        workspace = self._whole()
        return accounts_table(Visible.everything(workspace, workspace.model.settled()))

    def preview_llm(self, url: str, model: str, *, limit: int | None = None) -> Disclosure:
        """What `ask_llm` would send, with the ``prompt``. Nothing is sent."""
        return disclosure(self._llm_run(url, model, limit))

    def ask_llm(self, url: str, model: str, *, limit: int | None = None) -> Usage:
        """Add the answers of a model on an OpenAI-compatible server, as weak labels of its name.

        It resumes an earlier run. With a ``limit``, it asks about that many samples in all.
        """
        run = self._llm_run(url, model, limit)
        with progress_bar() as progress:
            usage = Asker(self._workspace).finish(run, progress)
            self._workspace.model.learned_so_far(progress)
        return usage

    def add_class(
        self, name: str, description: str | None = None, *, author: str | None = None
    ) -> None:
        with self._workspace.changing() as book:
            book.add_class(str(name), _origin(author), description)

    def rename_class(self, old: str, new: str, *, author: str | None = None) -> None:
        """The name of another class is refused; see `merge_classes`."""
        with self._workspace.changing() as book:
            book.rename_class(book.class_named(old), str(new), _origin(author), may_merge=False)

    def merge_classes(self, source: str, target: str, *, author: str | None = None) -> None:
        """Give ``target`` every label of ``source``, which then no longer exists."""
        with self._workspace.changing() as book:
            if book.class_named(source) == book.class_named(target):
                raise InputError(f"The class {source!r} cannot be merged into itself.")
            book.rename_class(book.class_named(source), str(target), _origin(author))

    def delete_class(self, name: str, *, author: str | None = None) -> None:
        """Its samples lose their labels."""
        with self._workspace.changing() as book:
            book.delete_class(book.class_named(name), _origin(author))

    def describe_class(self, name: str, description: str, *, author: str | None = None) -> None:
        """The model reads the first line, and the guideline shows all."""
        with self._workspace.changing() as book:
            class_id = book.class_named(name)
            book.rename_class(class_id, None, _origin(author), description=description or "")

    def group_classes(
        self, groups: Mapping[str | None, Iterable[str]], *, author: str | None = None
    ) -> None:
        """Put classes into groups, as one action. Those under None leave their groups."""
        with self._workspace.changing() as book:
            book.group_classes(book.labels.classes.groups_by_id(groups), _origin(author))

    def propose_parts(self, name: str, count: int | None = None) -> list[ProposedPart]:
        """The clusters of a class, the largest first: each one's ``ids`` and telling ``words``."""
        workspace = self._whole()
        visible = Visible.everything(workspace, workspace.model.settled())
        parts = proposed_parts(visible, workspace.book.class_named(name), count)
        return [one.by_ids(visible.dataset) for one in parts]

    def split_class(
        self,
        name: str,
        parts: Mapping[str, Iterable[str]] | Iterable[str],
        *,
        author: str | None = None,
    ) -> None:
        """Split a class into the named parts, as one action.

        An old label among a part's ids becomes that part, and other ids only show what it is like.
        The class keeps the remaining labels until they are sorted, and ends with the last.
        """
        dataset = self._workspace.dataset
        with self._workspace.changing() as book:
            split_by_ids(book, dataset, book.class_named(name), parts, _origin(author))

    def pin(self, id: str, *, author: str | None = None) -> None:
        """Make a sample an example of its label in the guideline."""
        with self._workspace.changing() as book:
            book.pin(self._workspace.dataset.row(id), True, _origin(author))

    def unpin(self, id: str, *, author: str | None = None) -> None:
        with self._workspace.changing() as book:
            book.pin(self._workspace.dataset.row(id), False, _origin(author))

    def guideline(self) -> pd.DataFrame:
        """By class name: its ``group``, its ``description`` and the ids of its ``examples``."""
        return guideline_table(self._workspace.inputs())

    def flag(self, id: str, note: str = "", *, author: str | None = None) -> None:
        with self._workspace.changing() as book:
            book.flag(self._workspace.dataset.row(id), note or "", _origin(author))

    def unflag(self, id: str, *, author: str | None = None) -> None:
        with self._workspace.changing() as book:
            book.flag(self._workspace.dataset.row(id), None, _origin(author))

    def flags(self) -> pd.DataFrame:
        """The flagged samples, the oldest first: ``id``, ``note``, ``author`` and ``time``."""
        return flags_table(self._workspace.inputs())

    def undo(self, *, author: str | None = None) -> bool:
        """Take back the author's last action. False if there is none."""
        with self._workspace.changing() as book:
            return book.undo(_origin(author)) is not None

    def redo(self, *, author: str | None = None) -> bool:
        """Repeat the action that the author last took back. False if there is none."""
        with self._workspace.changing() as book:
            return book.redo(_origin(author)) is not None

    def invite(self, name: str) -> str:
        """An annotator's link, to put after the server's address. It ends their earlier one."""
        return team.invite(self._workspace, name)

    def withdraw_invitation(self, name: str) -> None:
        """The link stops working. The person's labels stay."""
        self._workspace.folder.people.withdraw(str(name))

    def team(self) -> pd.DataFrame:
        """A row a person: ``name``, ``role``, ``labels``, ``checked`` and ``agreed``."""
        return _table(team.Member, team.members(self._workspace)).astype({"role": str})

    def history(self) -> pd.DataFrame:
        """The newest action first: ``id``, ``time``, ``author``, ``action`` and ``stands``."""
        deeds = history.history(self._workspace)
        return _table(history.Deed, deeds)[["id", "time", "author", "action", "stands"]]

    def take_back(
        self, ids: Iterable[int] = (), *, labels_of: str | None = None, author: str | None = None
    ) -> None:
        """Anybody's actions by their ids, or all the labels of one person, as one action."""
        ids = [*ids] if isinstance(ids, Iterable) else [ids]
        if ids and labels_of is not None:
            raise InputError("Name either the ids of actions or labels_of, not both.")
        with self._workspace.changing() as book:
            if labels_of is None:
                history.take_back(book, ids, _origin(author))
            else:
                history.take_back_labels(book, str(labels_of).strip(), _origin(author))

    def wait(self, timeout: float | None = None) -> None:
        """Wait until the graph has been re-learned for the current labels."""
        if self._open:
            self._whole(timeout).model.settled(timeout)

    def predictions(
        self, *, probabilities: bool = False, columns: bool = False, wide: bool = False
    ) -> pd.DataFrame:
        """One row a sample: ``id``, ``label``, ``source``, ``confidence`` and ``margin``.

        With ``probabilities``, also ``probability:NAME`` for each class. With ``columns``, it is
        the user's own table, with ``label``, ``source``, ``probability``, ``author`` and ``time``.
        In a project of tags ``label`` holds lists, and ``wide`` adds ``tag:NAME`` for each tag.
        """
        if self._open is None and not columns:
            table = self._last.table(probabilities, wide=wide)
            return with_groups_and_flags(table, self._last.labels)
        workspace = self._whole()
        snapshot = workspace.model.current()
        inputs = snapshot.inputs if snapshot else workspace.inputs()
        table = Results.of(inputs, snapshot).table(probabilities, wide=wide)
        table = with_groups_and_flags(table, inputs.labels)
        return own_frame(inputs, table) if columns else table

    def predict(self, sources: Any, *, probabilities: bool = False, **options: Any) -> pd.DataFrame:
        """As `predictions`, for unseen samples, with a column ``unfamiliar``. None is added."""
        snapshot = self._whole().model.settled()
        predictor = Predictor.of(snapshot, "neighbours", probabilities, flags=True)
        return predictor.of_sources(sources, options)

    def classifier(self) -> "Classifier":
        """A fitted scikit-learn classifier of raw samples. Later labels do not change it."""
        with importing:  # scikit-learn would add a second to every start
            from jgcviz.core.prediction.classifier import Classifier

        return Classifier.of(self._whole().model.settled())

    def serve(self, port: int = 0) -> str:
        """Serve the live page on this machine until `close`, and return its address."""
        return self._served(port).address

    def show(self, height: int = 760, *, proxy: str | bool | None = None) -> "Frame":
        """The live page, for a notebook's cell.

        On JupyterHub, or with ``proxy=True``, it goes through jupyter-server-proxy. Where Jupyter
        is not at the root of its host, ``proxy`` is its path, such as ``"/jupyter/"``.
        """
        from jgcviz.web.notebook import jupyter_address

        jupyter = jupyter_address(proxy)
        return self._served(0, is_proxied=jupyter is not None).frame(height, jupyter)

    @property
    def selection(self) -> list[str]:
        """The ids that were last selected on the page."""
        workspace = self._workspace
        rows = workspace.selection
        return [workspace.dataset.ids[row] for row in rows]

    def review(self) -> pd.DataFrame:
        """The human labels that deserve a second look: ``id``, ``label`` and ``reason``."""
        workspace = self._whole()
        visible = Visible.everything(workspace, snapshot := workspace.model.settled())
        found = doubts(workspace.book, visible, disputes_of(snapshot))
        ids, texts = visible.dataset.ids, visible.labels.texts()
        read = (lambda text: [*Tags.parse(text).given]) if visible.labels.tags else str
        rows = [(ids[one.row], (text := texts[one.row]) and read(text), one.why) for one in found]
        return pd.DataFrame(rows, columns=["id", "label", "reason"])

    def explain(self, id: str) -> Reasons:
        """Why a sample has its class: its neighbours, the labels that count most, and the views."""
        workspace = self._whole()
        row, snapshot = workspace.dataset.row(id), workspace.model.settled()
        if (found := explain(Visible.everything(workspace, snapshot), row)) is None:
            raise InputError(
                f"The sample {id!r} is empty or outside the graph, so it has no edges."
            )
        return found.by_name(workspace.dataset.ids, snapshot.labels.classes.names)

    def start_audit(self, size: int, *, seed: int | None = None) -> list[str]:
        """Freeze the unchecked labels, and return ids to check blindly. `label` answers them."""
        if size is None:
            raise InputError("An audit needs a size. To have it chosen for a target, use to_reach.")
        audit = start_audit(self._whole(), size, Origin(), np.random.default_rng(seed))
        return [self._workspace.dataset.ids[row] for row in audit.rows]

    def report(self) -> Report:
        """What the audits say about the labels."""
        standing = Standing.of(self._workspace.book, self._workspace.model.settled())
        if (report := Report.of(standing)) is None:
            unfinished = "No audit has been finished. Label every id that start_audit gives."
            raise InputError(standing.lapse or unfinished)
        return report

    def to_reach(
        self,
        accuracy: float | None = None,
        *,
        recall: float | None = None,
        of: str | None = None,
        confidence: float = CONFIDENCE,
        seed: int | None = None,
    ) -> list[str]:
        """The ids that a person should label next. Ask again until none is left.

        The target, which is kept for reports, is an ``accuracy`` of all labels or a ``recall``
        ``of`` one class. For an accuracy it audits as far as needed, so label without looking at
        the predictions. Only a recall can have another ``confidence`` than 95%.
        """
        rng = np.random.default_rng(seed)
        if recall is None and of is None and accuracy is not None:
            if confidence != CONFIDENCE:
                raise InputError(f"An accuracy is shown with a confidence of {CONFIDENCE} only.")
            rows = rows_to_reach(self._whole(), checked_target(accuracy), rng)
        elif recall is not None and of is not None and accuracy is None:
            sought = self._workspace.book.class_named(of)
            rows = rows_to_recall(self._whole(), sought, recall, confidence, rng)
        else:
            raise InputError(
                "Name either an accuracy, as in to_reach(0.95), or a recall and its class, "
                'as in to_reach(recall=0.95, of="relevant").'
            )
        return list(self._workspace.dataset.id_column[rows])

    @property
    def hunt(self) -> Hunt | None:
        """What the hunt for one class has read and found, and what it promises."""
        return Visible.everything(self._workspace, None).hunt

    def end_hunt(self, *, author: str | None = None) -> None:
        """Drop the recall target. A later hunt of the same class goes on from here."""
        with self._workspace.changing() as book:
            end_hunt(book, _origin(author))

    @property
    def trusts_imported(self) -> bool:
        """Whether the labels that came with the data count as right. If so, reports say it."""
        return self._workspace.book.labels.trusts_imported

    @trusts_imported.setter
    def trusts_imported(self, trusts: bool) -> None:
        with self._workspace.changing() as book:
            trust(book, "imported", trusts, Origin())

    @property
    def trusts_annotators(self) -> bool:
        """Likewise, of the labels that invited annotators gave."""
        return self._workspace.book.labels.trusts_annotators

    @trusts_annotators.setter
    def trusts_annotators(self, trusts: bool) -> None:
        with self._workspace.changing() as book:
            trust(book, "annotators", trusts, Origin())

    def export(
        self,
        path: str | PathLike[str],
        *,
        probabilities: bool = False,
        columns: bool = False,
        audited: bool = False,
        wide: bool = False,
        among: Iterable[str] | None = None,
        sources: Iterable[str | PathLike[str]] = (),
    ) -> list[str]:
        """As ``jgcviz export``, perhaps only of the ids ``among``. Returns what that prints."""
        format_of(path)
        workspace, model = self._workspace, self._workspace.model
        workspace.intake.encoding.wait()  # if it has failed, the labels must still get out
        rows = (
            None
            if among is None
            else np.unique(np.fromiter(map(workspace.dataset.row, among), int))
        )
        paths = [sources] if isinstance(sources, str | PathLike) else sources
        contents = Contents(probabilities, columns, rows, [*map(Path, paths)], audited, wide)
        with progress_bar() as progress:
            snapshot = model.learned_so_far(progress)
        notes = []
        if model.learning.status.failure:
            notes, snapshot = [f"Warning: {model.failure()} Only they are exported."], None
        return notes + export_to_file(workspace, snapshot, path, contents)

    def close(self) -> None:
        """Stop the background work, free its memory and let other programs open the project."""
        with self._lock:
            server, self._server = self._server, None
            if server:
                server.close()
            if workspace := self._open:
                workspace.close()
                snapshot = workspace.model.snapshot
                self._last = Results.of(workspace.inputs(), snapshot)
                self._open = self._finder = None

    @property
    def _workspace(self) -> Workspace:
        if (workspace := self._open) is None:
            raise ProjectError("The project is closed.")
        return workspace

    def _whole(self, timeout: float | None = None) -> Workspace:
        """Once no sample waits to be encoded."""
        encoding = self._workspace.intake.encoding
        if not encoding.wait(timeout=timeout):
            raise TimeoutError(f"The samples have not been encoded within {timeout} seconds.")
        if failure := encoding.status.failure:
            raise ProjectError(f"Some samples could not be encoded: {failure.rstrip('.')}.")
        return self._workspace

    def _llm_run(self, url: str, model: str, limit: int | None) -> Run:
        task, workspace = Task.of(url, model, limit), self._whole()
        return planned_run(workspace, Visible.everything(workspace, None), task, Origin())

    def _served(self, port: int, *, is_proxied: bool = False) -> "BackgroundServer":
        from jgcviz.web.notebook import BackgroundServer  # Dash takes a second to import

        with self._lock:
            self._server = self._server or BackgroundServer(
                self._workspace, port, is_proxied=is_proxied
            )
            return self._server

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _table(kind: Any, rows: Sequence[Any]) -> pd.DataFrame:
    return pd.DataFrame(map(astuple, rows), columns=[one.name for one in fields(kind)])


def _origin(author: str | None) -> Origin:
    return Origin("" if author is None else str(author).strip())
