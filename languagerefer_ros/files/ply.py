"""The vertices of a PLY file, with every field in its own type.

numpy reads the rows. The mesh libraries do not serve: Open3D and meshio drop or refuse some integer
types, Open3D and point-cloud-utils fill a cut file with noise, trimesh keeps extra fields private,
and plyfile is GPL.
"""

from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Literal

import numpy as np

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_POINTS, refuse_above
from languagerefer_ros.scene.geometry import Array

_ByteOrder = Literal["<", ">"]
_BYTE_ORDERS: dict[str, _ByteOrder] = {"binary_little_endian": "<", "binary_big_endian": ">"}
# PLY's other names for types, such as uint16, are numpy's own.
_TYPES = {
    "char": "int8",
    "uchar": "uint8",
    "short": "int16",
    "ushort": "uint16",
    "int": "int32",
    "uint": "uint32",
    "float": "float32",
    "double": "float64",
}


@dataclass(frozen=True)
class _Property:
    name: str
    type: str
    length_type: str | None = None  # only a list has one


@dataclass(frozen=True)
class _Element:
    count: int
    properties: list[_Property] = field(default_factory=list)


def read_vertices(path: Path) -> dict[str, Array]:
    """Raises ValueError, TypeError or LookupError if the file is no PLY or its vertices are cut."""
    with path.open("rb") as file:
        encoding, elements = _read_header(file)
        vertices = elements["vertex"]
        refuse_above(MAX_POINTS, vertices.count, f"points in {path}")
        if lists := [prop.name for prop in vertices.properties if prop.length_type]:
            raise InputError(f"{path} has a list, {lists[0]}, in each point. Save it without.")
        earlier = list(elements.values())[: list(elements).index("vertex")]
        if encoding == "ascii":
            rows = _text_rows(file, earlier, vertices)
        else:
            rows = _binary_rows(file, earlier, vertices, _BYTE_ORDERS[encoding])
    if len(rows) < vertices.count:
        raise ValueError("the file is cut short")
    return {prop.name: rows[prop.name].astype(prop.type) for prop in vertices.properties}


def _read_header(file: BinaryIO) -> tuple[str, dict[str, _Element]]:
    encoding, elements = "", dict[str, _Element]()
    properties: list[_Property] = []
    if b"ply" not in file.readline().lower():
        raise ValueError("the file does not start with `ply`")
    for line in file:
        match line.decode(errors="replace").split():
            case ["format", name, *_]:
                encoding = name.lower()
            case ["element", name, count]:
                elements[name] = _Element(int(count))
                properties = elements[name].properties
            case ["property", "list", length, item, name]:
                properties.append(_Property(name, _numpy_type(item), _numpy_type(length)))
            case ["property", scalar, name]:
                properties.append(_Property(name, _numpy_type(scalar)))
            case ["property", *_]:
                raise ValueError("a property is not a type and a name")
            case ["end_header"]:
                return encoding, elements
    raise ValueError("the header does not end")


def _numpy_type(name: str) -> str:
    return _TYPES.get(name, name)


def _text_rows(file: BinaryIO, earlier: list[_Element], vertices: _Element) -> Array:
    first = sum(element.count for element in earlier)
    lines = list(islice(filter(bytes.strip, file), first, first + vertices.count))
    if not lines:
        raise ValueError("the file has no vertex")
    # As floats, since some writers print an integer as 3.0.
    row = np.dtype([(prop.name, np.float64) for prop in vertices.properties])
    return np.loadtxt(lines, row, usecols=list(range(len(vertices.properties))), ndmin=1)


def _binary_rows(
    file: BinaryIO, earlier: list[_Element], vertices: _Element, order: _ByteOrder
) -> Array:
    for element in earlier:
        _skip(file, element, order)
    row = np.dtype([(prop.name, prop.type) for prop in vertices.properties]).newbyteorder(order)
    return np.fromfile(file, row, vertices.count)


def _skip(file: BinaryIO, element: _Element, order: _ByteOrder) -> None:
    """Row by row, since a list makes rows differ in length."""
    for _ in range(element.count if element.properties else 0):
        for prop in element.properties:
            length = _read_numbers(file, prop.length_type, 1, order)[0] if prop.length_type else 1
            _read_numbers(file, prop.type, int(length), order)


def _read_numbers(file: BinaryIO, type_name: str, count: int, order: _ByteOrder) -> Array:
    dtype = np.dtype(type_name).newbyteorder(order)
    return np.frombuffer(file.read(count * dtype.itemsize), dtype, count)
