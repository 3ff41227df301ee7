"""The labels as an audit froze them, with the checks that people have made."""

import numpy as np
import pandas as pd

from jgcviz.arrays import UNLABELED
from jgcviz.core.quality.report import Report
from jgcviz.errors import InputError

COLUMNS = ("audited_label", "audit_answer", "check")


def as_audited(table: pd.DataFrame, report: Report | None) -> pd.DataFrame:
    """``table`` is the plain one. A prediction that has changed since gets its old class back."""
    if report is None or not report.audits:
        raise InputError("No audit has been finished, so there are no audited labels.")
    standing, count = report.standing, len(table)
    frozen, answers = np.full((2, count), UNLABELED)
    is_drawn = np.zeros(count, bool)
    for audit in report.audits:
        frozen = np.where(audit.frozen == UNLABELED, frozen, audit.frozen)
        answers[audit.rows], is_drawn[audit.rows] = audit.answers, True
    is_audited = frozen != UNLABELED
    is_restored = is_audited & ~standing.checked & (standing.now != frozen)
    is_right = np.where(is_drawn, answers, standing.now) == frozen
    check = np.select(
        [~is_audited, is_drawn & (answers == UNLABELED), ~is_drawn & ~standing.checked, is_right],
        ["not audited", "skipped", "unchecked", "right"],
        "wrong",
    )

    def names(class_ids: np.ndarray) -> pd.Series:
        return pd.Series([*map(standing.label_of, class_ids.tolist())], dtype=object)

    table = table.assign(label=table["label"].mask(is_restored, names(frozen)))
    table.loc[is_restored, table.select_dtypes(float).columns] = np.nan  # of today's prediction
    added = names(frozen), names(answers), pd.Series(check, dtype=object)
    return table.assign(**dict(zip(COLUMNS, added, strict=True)))
