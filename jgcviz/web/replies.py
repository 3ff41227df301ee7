"""The replies that the page's service puts together. ``assets/js/server.d.ts`` is made of them."""

from dataclasses import dataclass
from typing import NotRequired, TypedDict

from jgcviz.core.inspection.frames import Frame
from jgcviz.core.inspection.heatmaps import Side
from jgcviz.core.intake.summary import Summary
from jgcviz.core.labeling.doubt import Doubt
from jgcviz.core.labeling.history import Deed
from jgcviz.core.labeling.mixed_pairs import MixedPair
from jgcviz.core.labeling.team import Member
from jgcviz.core.quality.agreement import Team
from jgcviz.core.quality.churn import Step
from jgcviz.core.quality.hunt_report import Hunt
from jgcviz.core.quality.report import ReportWords
from jgcviz.core.weak_labels import SourceAccount
from jgcviz.errors import Code
from jgcviz.store.audits import AuditProgress
from jgcviz.worker import Status


class ErrorReply(TypedDict):
    error: str
    code: Code
    subject: str | None


@dataclass(frozen=True)
class EncodingStatus(Status):
    waiting: int = 0  # samples
    awaitsModel: bool = False  # noqa: N815 - see `Dataset.awaits_encoders`


class PageStatus(TypedDict):
    solver: Status
    mapper: Status
    canUndo: bool
    canRedo: bool
    name: str  # as in the facts, as is the next
    withdrawal: int
    ranking: int  # grows whenever the queue may have changed
    hunted: int | None  # the class that has a recall target, which every page's queue follows
    encoder: NotRequired[EncodingStatus]
    switching: NotRequired[Status]  # of the encoders
    asking: NotRequired[Status]  # a language model


class FrameReply(Frame):
    status: PageStatus


class NextStep(TypedDict):
    draws: bool  # whether it is a round of an audit, and not checks
    count: int
    answers: int  # about so many in all, from here to the target


class Sources(TypedDict):
    accounts: list[SourceAccount]
    usage: list[tuple[str, str]]  # of each language model


class Sorting(TypedDict):
    revision: int
    parts: list[int]
    proposals: list[tuple[int, int]]  # a row, and a part


class Insights(TypedDict):
    revision: int
    fit: str
    pairs: list[MixedPair]
    review: list[Doubt]
    checking: bool
    checkFailure: str | None
    steps: list[Step]
    flat: bool
    target: float | None
    step: NextStep | None  # towards the target, unless it is reached
    team: Team
    report: ReportWords | None
    lapse: str | None  # why the last audit does not count
    hunt: Hunt | None


class AuditFindings(TypedDict):
    heads: list[str]
    basis: str
    classes: list[list[str]]
    cells: list[tuple[int, int, list[int]]]  # a prediction, an answer, and the rows that may show
    counts: list[int]  # of each cell, with the hidden rows
    words: list[tuple[str, str]]  # each cell's prediction and answer; of tags, those that differ


class AuditState(TypedDict):
    revision: int
    largest: int
    open: AuditProgress | None
    report: ReportWords | None


class StartedAudit(AuditState):
    id: int
    rows: list[int]


class SmallHeatmaps(TypedDict):
    side: Side
    cells: list[list[tuple[int, int, float]]]  # of the initial, final and, with tags, ideal S
    top: float
    classed: list[float]
    within: list[float | None]
    basis: str


class Roster(TypedDict):
    members: list[Member]
    spotChecks: int  # percent
    supply: int  # the owner's labels that can be spot checks
    warning: str | None


class History(TypedDict):
    deeds: list[Deed]
    hasMore: bool
    authors: list[str]


class StoredProject(TypedDict):
    name: str
    open: bool


class LastAddition(TypedDict):
    id: int
    samples: int
    author: str
    time: str


class Catalogue(TypedDict):
    demos: dict[str, str]
    projects: list[StoredProject]
    current: str | None  # the name of the page's project among them
    removed: list[str]
    summary: Summary | None
    lastAddition: LastAddition | None
    largestUpload: int
