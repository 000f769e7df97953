"""Arrays and data frames, from the bytes that the native half packs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from pandas import DataFrame


class Column(NamedTuple):
    values: NDArray[Any]
    missing: NDArray[np.bool_]


def shaped(data: bytearray, dtype: str, shape: Sequence[int]) -> NDArray[Any]:
    return np.frombuffer(data, dtype).reshape(shape)


def of_numbers(values: NDArray[Any], missing: bytes) -> Column:
    return Column(values, np.frombuffer(missing, np.bool_))


def of_objects(present: list[object], missing: bytes) -> Column:
    column = of_numbers(np.full(len(missing), None, object), missing)
    # Any other way of making the array would take lists and tuples for another axis.
    column.values[~column.missing] = np.fromiter(present, object, len(present))
    return column


def array(column: Column, may_lack: bool) -> NDArray[Any]:
    if not may_lack:
        return column.values
    mask = np.zeros(column.values.shape, np.bool_)
    mask[column.missing] = True
    return np.ma.MaskedArray(column.values, mask)


def _joined(parts: Sequence[Column]) -> NDArray[Any]:
    """With the type that pandas would give it, had it been read from CSV."""
    values: NDArray[Any] = np.concatenate([part.values for part in parts])
    missing = np.concatenate([part.missing for part in parts])
    if values.dtype.kind in "iuf" and missing.any():
        return np.where(missing, np.nan, values)
    if values.dtype.kind == "b" and missing.any():
        values = values.astype(object)
        values[missing] = None
    if values.dtype.kind in "iu" and int(values.max()) < 2**63:
        return values.astype(np.int64)
    return values


def frame(names: Sequence[str], batches: Sequence[Sequence[Column]]) -> "DataFrame":
    # It takes half a second to import, which a game that wants no tables should not pay.
    from pandas import DataFrame

    columns = {name: _joined([batch[index] for batch in batches]) for index, name in enumerate(names)}
    return DataFrame(columns, copy=False)
