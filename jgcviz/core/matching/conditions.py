"""Whether a column's cells meet a condition, whose values are as a person typed them."""

import datetime
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dateutil.parser import parse

from jgcviz.arrays import Array
from jgcviz.datasets.cells import cell_text, strings_of
from jgcviz.errors import InputError
from jgcviz.schema import Dataset
from jgcviz.typed_columns import is_number, is_text

PROBABILITY = "@probability"
_YEAR = r"[12][0-9]{3}"


@dataclass(frozen=True)
class Condition:
    """One of the values or, with none, within the bounds, which count as inside."""

    field: str  # a column, or a field of `core.search.query`
    values: tuple[Any, ...] | None = None
    low: Any = None
    high: Any = None


def own_column(dataset: Dataset, name: str) -> pa.Array | None:
    if name not in dataset.shown:
        return None
    column = dataset.columns[name]
    return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column


def meets(column: pa.Array, condition: Condition) -> Array:
    if is_number(column):
        column = column.cast(pa.float64(), safe=False)
    if condition.values is None:
        fits = pc.is_valid(column)
        for bound, is_high in (condition.low, False), (condition.high, True):
            if bound not in (None, ""):
                test = pc.less_equal if is_high else pc.greater_equal
                fits = pc.and_(fits, test(column, _cell(bound, column, condition.field, is_high)))
    else:
        filled = [value for value in condition.values if value not in (None, "")]
        cells = [_cell(value, column, condition.field) for value in filled]
        fits = pc.is_in(column, pa.array(cells, column.type))
        if len(filled) < len(condition.values):
            fits = pc.or_(fits, pc.equal(strings_of(column), ""))
    return np.asarray(fits.fill_null(False).to_numpy(zero_copy_only=False))


def _cell(value: Any, column: pa.Array, field: str, is_high: bool = False) -> pa.Scalar:
    try:
        if is_text(column):
            return pa.scalar(cell_text(value), column.type)
        if _holds_dates(column) and (isinstance(value, str) or type(value) is datetime.date):
            return _moment(str(value).strip(), column.type, is_high)
        if field == PROBABILITY and isinstance(value, str) and value.endswith("%"):
            return pa.scalar(float(Decimal(value[:-1]) / 100))
        return pa.array([cell_text(value) if isinstance(value, str) else value]).cast(column.type)[
            0
        ]
    except InputError:
        raise
    except (pa.ArrowException, ArithmeticError, ValueError) as error:
        raise InputError(_misfit(value, column, field)) from error


def _holds_dates(column: pa.Array) -> bool:
    return bool(pa.types.is_date(column.type) or pa.types.is_timestamp(column.type))


def _moment(text: str, kind: pa.DataType, is_high: bool) -> pa.Scalar:
    """The first or the last moment of a year, month, day or minute, in the column's time zone."""
    if not re.search(_YEAR, text):
        raise ValueError("no year")
    if not re.match(_YEAR, text):
        one, other = (parse(text, dayfirst=is_first).date() for is_first in (True, False))
        if one != other:
            raise InputError(f"{text!r} could be {one} or {other}. Write it in that way.")
    moment = pd.Timestamp(text)
    if moment.tz is None:
        period = pd.Period(text)
        moment = period.end_time if is_high else period.start_time
    if pa.types.is_date(kind):
        return pa.scalar(moment.date(), kind)
    if moment.tz is None:
        moment = moment.tz_localize(kind.tz, ambiguous=not is_high, nonexistent="shift_forward")
    return pa.scalar(moment.as_unit(kind.unit), kind)


def _misfit(value: Any, column: pa.Array, field: str) -> str:
    typed = repr(value) if isinstance(value, str) else value
    if field == PROBABILITY:
        return f"{typed} is no probability. Write it like 75%."
    if is_number(column):
        return f"{field!r} holds numbers, and {typed} is not one. Write it like 1234.5."
    if _holds_dates(column):
        return f"{field!r} holds dates, and {typed} is not one. Write it like 2026-01-31."
    example = "".join(strings_of(column.drop_null()[:1]).to_pylist())
    return f"{field!r} holds values like {example!r}, which {typed} does not fit."
