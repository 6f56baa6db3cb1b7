"""Rows, and lists of them that draw themselves in a notebook."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from . import _native

# A notebook shows no more pages than this, since each is a whole picture.
MOST_SHOWN = 4


class Row(dict[str, Any]):
    """A line of the command's JSONL. Its keys are attributes too, and pandas takes a list of them."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"the row has no {name!r}, only {', '.join(self)}") from None

    def __dir__(self) -> Iterable[str]:
        return [*self, *super().__dir__()]


class Find(Row):
    """One symbol. Positions are in pixels for a picture, in points for PDF, and in the file's own units otherwise."""

    __slots__ = ()
    file: str
    page: int
    page_size: list[float] | None
    id: int
    label: str
    box: list[float]
    angle: float
    mirrored: bool
    scale: float
    score: float
    sure: bool
    twin: str | None
    counted: bool
    tag: str | None
    value: str | None
    source: str
    zone: str | None
    subscript: str | None
    name: str
    fields: dict[str, str]
    doubtful: list[str]


class Port(Row):
    """The end of one lead of the find with this `id`."""

    __slots__ = ()
    id: int
    label: str
    tag: str | None
    box: list[float]
    port: int
    at: list[float]
    name: str


class Net(Row):
    """Ports that are wired together."""

    __slots__ = ()
    file: str
    page: int
    page_size: list[float] | None
    net: str
    ports: list[Port]
    doubtful: list[dict[str, Any]]
    style: str


R = TypeVar("R", bound=Row)


def escaped(text: object) -> str:
    import html

    return html.escape(str(text))


def _table(rows: Sequence[Row]) -> str:
    head = "".join(f"<th>{escaped(key)}</th>" for row in rows[:1] for key in row)
    lines = ("".join(f"<td>{escaped(cell)}</td>" for cell in row.values()) for row in rows)
    return f"<table><tr>{head}</tr>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


class _Drawn(list[R]):
    """Rows with a picture of each page that they came from. A slice or a pickled copy is a plain list."""

    def __init__(self, rows: Iterable[R], overlays: list[_native.Overlay]) -> None:
        super().__init__(rows)
        self._overlays = overlays

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def svg(self, index: int = 0) -> str:
        """The overlay of one of the pages, counted from 0 in the order that they were read."""
        return self._overlays[index].svg()

    def _pictures(self) -> str:
        from base64 import b64encode

        # As images, their styles and ids cannot meet the notebook's or each other's.
        shown = (b64encode(one.svg().encode()).decode() for one in self._overlays[:MOST_SHOWN])
        html = "".join(f'<img style="max-width:100%" src="data:image/svg+xml;base64,{one}">' for one in shown)
        more = len(self._overlays) - MOST_SHOWN
        return html + (f"<p>And {more} more: <code>.svg(index)</code> draws any page.</p>" if more > 0 else "")


class Finds(_Drawn[Find]):
    """The finds of some sheets, in order."""

    def __init__(
        self, rows: list[dict[str, Any]], totals: list[dict[str, Any]], overlays: list[_native.Overlay]
    ) -> None:
        super().__init__(map(Find, rows), overlays)
        self.totals = list(map(Row, totals))
        """A row for each class, in which a sheet counts as many times as its marks say."""

    def _repr_html_(self) -> str:
        return self._pictures() + _table(self.totals)


class Nets(_Drawn[Net]):
    """The nets of some sheets."""

    def __init__(self, rows: list[dict[str, Any]], overlays: list[_native.Overlay]) -> None:
        super().__init__((Net(row, ports=list(map(Port, row["ports"]))) for row in rows), overlays)

    def _repr_html_(self) -> str:
        return self._pictures()


class Explanation(_Drawn[Row]):
    """A proof, or the nearest miss: a row for each literal. `str` gives it in English."""

    def __init__(self, rows: list[dict[str, Any]], english: str, overlay: _native.Overlay) -> None:
        super().__init__(map(Row, rows), [overlay])
        self._english = english

    def __str__(self) -> str:
        return self._english

    def _repr_html_(self) -> str:
        return f"<pre>{escaped(self)}</pre>{self._pictures()}"


class Theory(list[Row]):
    """What `induce` learned: a row for each clause. `str` gives it as Prolog."""

    def __init__(self, rows: list[dict[str, Any]], text: str, outcome: str, scores: list[dict[str, Any]]) -> None:
        super().__init__(map(Row, rows))
        self.text = text
        self.outcome = outcome
        """Why the search ended: finished, proved, unproved, stopped, or out of memory."""
        self.scores = list(map(Row, scores))
        """A confusion matrix for the training set, and for any test set and cross-validation."""

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{escaped(self)}</pre>"
