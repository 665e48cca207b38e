"""Draws whose dimensions have names: xarray's objects, and the NetCDF files of ArviZ."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..common.arrays import Array
from ..errors import AnimationError, listing
from .arrays import Layout, read_variables
from .columns import role_of
from .table import Table

OTHER_NAMES_OF_DRAW = ("sample", "__sample__", "samples", "draws", "step")
DIVERGING = "diverging"
NO_COORDINATES = "This is a netCDF dimension but not a netCDF variable"


class Variable(NamedTuple):
    labels: dict[str, Any]  # along each dimension, in the order of the array's axes
    values: Any  # an array, which may not have been loaded yet


def read_xarray(source: Any, wanted: Sequence[str]) -> Table:
    """`source` is an InferenceData, a DataTree, a Dataset or a DataArray."""
    posterior = getattr(source, "posterior", source)
    if hasattr(posterior, "data_vars"):
        arrays = dict(posterior.data_vars)
    elif hasattr(posterior, "dims"):
        arrays = {posterior.name or "x": posterior}
    else:
        raise AnimationError("has no posterior; pass the group to show, such as its prior")
    # az.extract stacks chain and draw into one dimension, and keeps them as its coordinates.
    for name, coordinate in posterior.coords.items():
        if role_of(str(name)) and coordinate.ndim and name not in posterior.dims:
            arrays[name] = coordinate
    variables = {str(name): _from_xarray(each) for name, each in arrays.items()}
    statistics = getattr(source, "sample_stats", {})
    diverging = _from_xarray(statistics[DIVERGING]) if DIVERGING in statistics else None
    return _read(variables, diverging, wanted)


def _from_xarray(array: Any) -> Variable:
    return Variable({str(dim): array[dim].values for dim in array.dims}, array)


def read_netcdf(path: Path, wanted: Sequence[str]) -> Table:
    import h5py

    with path.open("rb") as file:
        try:
            with h5py.File(file) as root:
                group = root.get("posterior", root)
                variables = {
                    name: _from_netcdf(each)
                    for name, each in group.items()
                    if isinstance(each, h5py.Dataset) and not each.is_scale
                }
                if not variables and len(root) and "posterior" not in root:
                    raise AnimationError(f"has no posterior, only {listing(root, 'and')}")
                diverging = root.get(f"sample_stats/{DIVERGING}")
                return _read(variables, _from_netcdf(diverging) if diverging else None, wanted)
        except AnimationError, MemoryError:
            raise
        except Exception as error:  # a damaged file raises many types
            fix = "save it with ArviZ's to_netcdf"
            raise AnimationError(f"is cut off, or not a NetCDF-4 file; {fix}") from error


def _from_netcdf(dataset: Any) -> Variable:
    labels: dict[str, Any] = {}
    for axis, (scales, length) in enumerate(zip(dataset.dims, dataset.shape, strict=True)):
        if not len(scales):
            labels[f"axis {axis}"] = range(length)
            continue
        scale = scales[0]
        name = scale.name.rpartition("/")[2]
        if NO_COORDINATES in str(scale.attrs.get("NAME")):
            labels[name] = range(length)
        elif scale.dtype.kind in "OS":
            labels[name] = scale.asstr("utf-8")[:]
        else:
            labels[name] = scale[:]
    return Variable(labels, dataset)


def _read(
    variables: dict[str, Variable], diverging: Variable | None, wanted: Sequence[str]
) -> Table:
    dimensions = [*dict.fromkeys(dim for each in variables.values() for dim in each.labels)]
    chain = [dim for dim in dimensions if role_of(dim) == "chain"]
    draw = [dim for dim in dimensions if role_of(dim) == "draw"]
    draw += [dim for dim in OTHER_NAMES_OF_DRAW if dim in dimensions]
    leading = [*chain[:1], *draw[:1]]
    variables = {
        name: each
        for name, each in variables.items()
        if {*leading} <= {*each.labels} and each.values.dtype.kind in "biuf"
    }
    if not draw or not variables:
        found = f", only {listing(dimensions, 'and')}" if dimensions else ""
        raise AnimationError(f"no variable has the dimensions chain and draw{found}")
    if diverging and {*diverging.labels} == {*leading}:
        labels = next(iter(variables.values())).labels
        variables[DIVERGING] = _at_labels(diverging, {dim: labels[dim] for dim in leading})

    layouts: dict[str, Layout] = {}
    for name, (labels, _) in variables.items():
        shape = tuple(len(labels[dim]) for dim in leading)
        layouts[name] = shape, [labels[dim] for dim in labels if dim not in leading]
    return read_variables(
        layouts, lambda name: _loaded(variables[name], leading), wanted, named_axes=True
    )


def _loaded(variable: Variable, leading: list[str]) -> Array:
    """The values, with the `leading` dimensions first."""
    axes = [[*variable.labels].index(dim) for dim in leading]
    return np.moveaxis(np.asarray(variable.values), axes, range(len(axes)))


def _at_labels(variable: Variable, labels: dict[str, Any]) -> Variable:
    """The posterior may have been thinned or cut, while its statistics were left whole."""
    values = _loaded(variable, [*labels])
    for axis, (dim, kept) in enumerate(labels.items()):
        if np.array_equal(kept, variable.labels[dim]):
            continue
        position = {label: at for at, label in enumerate(variable.labels[dim])}
        if not all(label in position for label in kept):
            raise AnimationError(f"posterior and sample_stats differ in their {dim} numbers")
        values = values.take([position[label] for label in kept], axis)
    return Variable(labels, values)
