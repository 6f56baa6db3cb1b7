"""From what a notebook has at hand to what the native module takes.

numpy and pandas are imported only when their objects are given, so neither is needed.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import isfinite
from typing import Any, Protocol, TypedDict

from . import _native


class Pixels(Protocol):
    """A numpy array, or a Pillow image."""

    @property
    def __array_interface__(self) -> Any: ...


class Table(Protocol):
    """A pandas DataFrame."""

    def to_dict(self, *args: Any, **options: Any) -> Any: ...


Path = str | os.PathLike[str]
Drawing = Path | bytes | bytearray | memoryview | Pixels
"""A file's path or its bytes, or pixels: grey, RGB or RGBA."""
Box = Sequence[float]
"""x0, y0, x1, y1, in the units of a find's box."""
Corners = tuple[float, float, float, float]
Boxes = Box | Mapping[str, Any] | Iterable[Mapping[str, Any] | Box] | Table
"""One box or several for each class, or rows such as finds with a `label` and a `box`, or bare boxes."""


class Reading(TypedDict, total=False):
    """The keywords that choose what is read of a drawing, as the command's options do."""

    region: Box | None
    layers: str | Sequence[str]
    skip_layers: str | Sequence[str]
    colours: str | Sequence[str]
    skip_colours: str | Sequence[str]
    scale: float | None
    annotations: bool
    ocr: bool


def names(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def is_path(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def is_drawing(given: object) -> bool:
    return is_path(given) or isinstance(given, bytes | bytearray | memoryview) or hasattr(given, "__array_interface__")


def paths(given: Path | Iterable[Path]) -> list[Path]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def options(reading: Reading) -> dict[str, Any]:
    for name in reading.keys() - Reading.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    region = reading.get("region")
    return {
        "region": None if region is None else corners(region),
        "layers": names(reading.get("layers", ())),
        "skip_layers": names(reading.get("skip_layers", ())),
        "colours": names(reading.get("colours", ())),
        "skip_colours": names(reading.get("skip_colours", ())),
        "scale": reading.get("scale"),
        "annotations": reading.get("annotations", False),
        "ocr": reading.get("ocr", False),
    }


def drawing(given: object) -> _native.Drawing:
    if isinstance(given, str | os.PathLike):
        return _native.Drawing.file(given)
    if isinstance(given, bytes | bytearray | memoryview):
        return _native.Drawing.of_bytes(bytes(given))
    if is_drawing(given):
        return _of_pixels(given)
    raise TypeError(f"a drawing is a path, bytes or an array of pixels, not {type(given).__name__}")


def drawings(given: Any) -> list[_native.Drawing]:
    """One drawing or several. A folder stands for those under it."""
    found = []
    for one in given if isinstance(given, Iterable) and not is_drawing(given) else [given]:
        found += _native.Drawing.all_in(one) if is_path(one) and os.path.isdir(one) else [drawing(one)]
    return found


def _of_pixels(picture: Any) -> _native.Drawing:
    import numpy

    # The array of a Pillow image with a palette would hold its indices.
    if getattr(picture, "mode", "L") not in ("L", "RGB", "RGBA", "F", "I", "I;16"):
        picture = picture.convert("RGBA")
    array = numpy.atleast_3d(picture)
    if numpy.ndim(picture) not in (2, 3) or array.shape[2] not in (1, 3, 4) or not array.size:
        raise ValueError(f"pixels have the shape (height, width), or that and 3 or 4, not {numpy.shape(picture)}")
    if array.dtype != numpy.uint8:
        if array.dtype.kind not in "buif":
            raise TypeError(f"pixels are numbers, not {array.dtype}")
        least, most = array.min(), array.max()
        white = 1 if most <= 1 else 255 if most <= 255 or array.dtype.kind == "f" else 65535
        if not 0 <= least <= most <= white:
            raise ValueError(f"pixels run from 0 for black to 1 or 255 for white, not from {least} to {most}")
        array = (array.astype(numpy.float32) * (255 / white)).round().astype(numpy.uint8)
    height, width, channels = array.shape
    return _native.Drawing.of_pixels((height, width, channels), array.tobytes())


def corners(box: Any) -> Corners:
    with suppress(TypeError, ValueError):
        x0, y0, x1, y1 = numbers = list(map(float, box))
        if all(map(isfinite, numbers)):
            return x0, y0, x1, y1
    raise ValueError(f"a box is four numbers, x0, y0, x1 and y1, not {box!r}")


def box_list(given: Any) -> list[Corners]:
    """One box or several."""
    items = list(given)
    return [corners(box) for box in ([items] if items and not isinstance(items[0], Iterable) else items)]


def outline(given: Any) -> list[tuple[float, float]]:
    """The corners of a polygon, or of a box."""
    if all(isinstance(corner, Iterable) for corner in given):
        return [(float(x), float(y)) for x, y in given]
    x0, y0, x1, y1 = corners(given)
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


def rows(given: Any) -> Iterator[Mapping[str, Any]]:
    """Each of some `Boxes` as a row with a `label` and a `box`, and perhaps a `file` and a `page`."""
    if hasattr(given, "to_dict"):
        given = given.to_dict("records") if hasattr(given, "columns") else [given.to_dict()]
    elif isinstance(given, Mapping):
        is_row = isinstance(given.get("label"), str)
        given = [given] if is_row else [{"label": name, "box": box} for name in given for box in box_list(given[name])]
    items = list(given)
    for item in [items] if items and not isinstance(items[0], Iterable) else items:
        if not isinstance(item, Mapping):
            yield {"label": "", "box": corners(item)}
        elif "box" in item or item.keys() >= {"x0", "y0", "x1", "y1"}:
            box = item["box"] if "box" in item else [item[name] for name in ("x0", "y0", "x1", "y1")]
            label = item.get("label")
            # pandas has NaN, which differs from itself, in an empty cell.
            yield {**item, "label": "" if label is None or label != label else str(label), "box": corners(box)}
        else:
            raise ValueError(f"a row needs a box, or x0, y0, x1 and y1, but has only {', '.join(map(str, item))}")


class Marks:
    """What is said of one page."""

    def __init__(self, on: object, page: int) -> None:
        self.drawing = drawing(on)
        self.page = page
        self.boxes: list[tuple[str, Corners]] = []
        self.wrong: list[tuple[str, Corners]] = []
        self.legends: list[Corners] = []
        self.ignore: list[Corners] = []
        self.zones: list[tuple[str, list[tuple[float, float]]]] = []
        self.times: int | None = None
        self.remove: list[tuple[float, float]] = []


class MarkedPages:
    """Sorts marks by page. A row lies on its own `page`, and on its own `file` if no drawing is given."""

    def __init__(self, on: object, page: int | None, boxes: Boxes, wrong: Boxes) -> None:
        self._on, self._page = on, page
        self._pages: dict[tuple[object, int], Marks] = {}
        said = [(kind, row) for kind, given in (("boxes", boxes), ("wrong", wrong)) for row in rows(given)]
        if on is not None and len({row["file"] for _, row in said if "file" in row}) > 1:
            raise ValueError("the rows are of several files: leave out the drawing to put each on its own")
        for kind, row in said:
            getattr(self.of(row), kind).append((row["label"], row["box"]))

    def of(self, row: Mapping[str, Any]) -> Marks:
        file = row.get("file") if self._on is None else None
        if self._on is None and file is None:
            raise ValueError("give the drawing that the boxes lie on, or rows with a file")
        key = file, page_number(row.get("page", 1) if self._page is None else self._page)
        if key not in self._pages:
            self._pages[key] = Marks(self._on if file is None else file, key[1])
        return self._pages[key]

    def all(self) -> list[Marks]:
        return list(self._pages.values())


def page_number(given: Any) -> int:
    if not given >= 1 or given != int(given):
        raise ValueError(f"pages count from 1, so there is no page {given}")
    return int(given)


def point(at: Any) -> tuple[float, float]:
    """A point, or the middle of a box or a find."""
    place = at["box"] if hasattr(at, "keys") else at
    x0, y0, x1, y1 = corners([*place, *place] if len(place) == 2 else place)
    return (x0 + x1) / 2, (y0 + y1) / 2


def page_at(at: Any, page: int | None) -> int | None:
    """The page that was given, or else that of a find."""
    page = at.get("page") if page is None and hasattr(at, "keys") else page
    return None if page is None else page_number(page)
