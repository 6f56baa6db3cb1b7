"""Rules as a value, and a project as files that each correction is saved to."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from . import _inputs, _logic, _native
from ._inputs import Box, Boxes, Drawing, MarkedPages, Path, Reading
from ._messages import ClassError, Error
from ._results import Explanation, Finds, Nets, Row, escaped

if TYPE_CHECKING:
    from typing_extensions import Unpack

Examples = Drawing | Iterable[Path] | Mapping[str, Drawing | Iterable[Drawing]]
Place = Sequence[float] | Mapping[str, Any]
WEIGHTED = {"auto": None, "definitions": False, "weighted": True}


class Teaching(Reading, total=False):
    """The keywords of `Project.learn`."""

    boxes: Boxes
    wrong: Boxes
    legend: Box | Iterable[Box]
    ignore: Box | Iterable[Box]
    page: int | None
    kind: Literal["auto", "definitions", "weighted"]
    upright: str | Iterable[str]
    unmirrored: str | Iterable[str]
    complete: bool


def _batch(drawings: object, pages: int | Iterable[int] | None, errors: str) -> dict[str, Any]:
    if errors not in ("raise", "warn"):
        raise ValueError(f"errors is {errors!r}, but must be 'raise' or 'warn'")
    numbers = pages if pages is None or isinstance(pages, Iterable) else [pages]
    return {
        "drawings": _inputs.drawings(drawings),
        "pages": None if numbers is None else sorted(set(map(_inputs.page_number, numbers))),
        "keep_going": errors == "warn",
    }


class _Counting:
    """What rules and projects both do. Threads may share either."""

    def _opened(self) -> _native.Project:
        raise NotImplementedError

    @property
    def text(self) -> str:
        """The rules as Prolog."""
        return self._opened().text()

    @property
    def classes(self) -> list[str]:
        return self._opened().classes()

    def spot(
        self,
        drawings: Drawing | Iterable[Drawing],
        *,
        page: int | Iterable[int] | None = None,
        near_misses: bool = False,
        subscript: str | None = None,
        errors: Literal["raise", "warn"] = "raise",
        **reading: Unpack[Reading],
    ) -> Finds:
        """The rules' finds on every page, less what was marked wrong, plus what was boxed.

        A folder stands for the drawings under it. With `errors="warn"`, a sheet that fails is a warning.
        """
        batch = _batch(drawings, page, errors)
        return Finds(*self._opened().spot(batch, _inputs.options(reading), near_misses, subscript))

    def explain(
        self,
        drawing: Drawing,
        at: Place,
        *,
        label: str | None = None,
        page: int | None = None,
        **reading: Unpack[Reading],
    ) -> Explanation:
        """The proof of a find, or what is nearest to holding at a point. With a `label`, why it is or is not that."""
        sheet = _inputs.drawing(drawing), _inputs.page_at(at, page)
        return Explanation(*self._opened().explain(sheet, _inputs.options(reading), _inputs.point(at), label))

    def nets(
        self,
        drawings: Drawing | Iterable[Drawing],
        *,
        page: int | Iterable[int] | None = None,
        by_name: bool = False,
        conventions: Path = "nets",
        errors: Literal["raise", "warn"] = "raise",
        **reading: Unpack[Reading],
    ) -> Nets:
        """What is wired to what. `by_name` also joins labels and supply marks that have the same name."""
        batch = _batch(drawings, page, errors)
        return Nets(*self._opened().nets(batch, _inputs.options(reading), by_name, conventions))

    def query(
        self,
        goal: str,
        drawing: Drawing | None = None,
        *,
        program: str = "",
        load: Path | Iterable[Path] = (),
        limit: int | None = None,
        page: int | None = None,
        **reading: Unpack[Reading],
    ) -> list[dict[str, Any]]:
        """As `glyphlog.query`, with these rules loaded."""
        return _logic.ask(self._opened(), goal, drawing, program, load, limit, page, reading)

    def book(self) -> str:
        """The rule book, as a page of HTML."""
        return self._opened().book()

    def _repr_html_(self) -> str:
        # In a frame, the book's styles stay out of the notebook.
        style = "width:100%;height:36em;border:0;background:white"
        return f'<iframe sandbox title="Rule book" style="{style}" srcdoc="{escaped(self.book())}"></iframe>'


class Rules(_Counting):
    """Rules and their marks, which never change. They come from `learn`, `load` or `parse`, and can be pickled."""

    def __init__(self, source: _native.Project | bytes) -> None:
        self._packed = source if isinstance(source, bytes) else None
        self._source = source

    def _opened(self) -> _native.Project:
        # Rules that are only saved or passed on are never compiled.
        source = self._source
        self._source = opened = _native.Project.unpack(source) if isinstance(source, bytes) else source
        return opened

    def _pack(self) -> bytes:
        return self._packed or self._opened().pack()

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self._pack(),)

    def __repr__(self) -> str:
        return f"<Rules for {', '.join(self.classes) or 'no class'}>"

    def save(self, path: Path, *, force: bool = False) -> None:
        """Writes a rules file, with any marks beside it. Only `force` drops the edits or marks of an old one."""
        _native.save(path, self._pack(), force)


class Project(_Counting):
    """A rules file and its marks, which need not exist yet.

    Each call starts from the files as they are, and each change is saved at once. So the command, the review page and
    an editor may work on them too.
    """

    def __init__(self, path: Path) -> None:
        self.path = os.path.abspath(path)

    def _opened(self) -> _native.Project:
        return _native.Project.open(self.path)

    def __repr__(self) -> str:
        return f"Project({self.path!r})"

    def _repr_html_(self) -> str:
        return super()._repr_html_() if os.path.exists(self.path) else f"<pre>{escaped(repr(self))}</pre>"

    @property
    def rules(self) -> Rules:
        """The project as it now is."""
        return Rules(self._opened())

    def learn(
        self,
        examples: Examples | None = None,
        *,
        boxes: Boxes = (),
        wrong: Boxes = (),
        legend: Box | Iterable[Box] = (),
        ignore: Box | Iterable[Box] = (),
        page: int | None = None,
        kind: Literal["auto", "definitions", "weighted"] = "auto",
        upright: str | Iterable[str] = (),
        unmirrored: str | Iterable[str] = (),
        complete: bool = False,
        **reading: Unpack[Reading],
    ) -> list[Row]:
        """Learns as `glyphlog learn` does, and says how each class fares.

        `examples` is a folder of pictures, a labels file, a list of those, or a mapping from classes to pictures.
        With `boxes`, `wrong` finds, a `legend` table or parts to `ignore`, it is the drawing that they lie on.
        """
        if kind not in WEIGHTED:
            raise ValueError(f"kind is {kind!r}, but must be one of {', '.join(WEIGHTED)}")
        marked = MarkedPages(examples, page, boxes, wrong)
        for box in _inputs.box_list(legend):
            marked.of({}).legends.append(box)
        for box in _inputs.box_list(ignore):
            marked.of({}).ignore.append(box)
        pictures, paths = ([], []) if marked.all() or examples is None else _sources(examples)
        teaching = {
            "paths": paths,
            "pictures": pictures,
            "marks": marked.all(),
            "weighted": WEIGHTED[kind],
            "upright": _inputs.names(upright),
            "unmirrored": _inputs.names(unmirrored),
            "complete": complete,
        }
        return list(map(Row, _native.learn(self.path, teaching, _inputs.options(reading))))

    def mark(
        self,
        drawing: Drawing | None = None,
        *,
        boxes: Boxes = (),
        wrong: Boxes = (),
        ignore: Box | Iterable[Box] = (),
        zones: Mapping[str, Box | Sequence[Sequence[float]]] | None = None,
        times: int | None = None,
        page: int | None = None,
        **reading: Unpack[Reading],
    ) -> None:
        """Corrects places and teaches nothing, names `zones`, or has a sheet count so many `times` in a total."""
        if times is not None and not 0 <= times < 1 << 16:
            raise ValueError(f"times is {times}, but must be from 0 to 65535")
        marked = MarkedPages(drawing, page, boxes, wrong)
        for box in _inputs.box_list(ignore):
            marked.of({}).ignore.append(box)
        for name, corners in (zones or {}).items():
            marked.of({}).zones.append((name, _inputs.outline(corners)))
        if times is not None:
            marked.of({}).times = times
        _native.mark(self.path, marked.all(), _inputs.options(reading))

    def unmark(self, drawing: Drawing, at: Place, *, page: int | None = None) -> None:
        """Removes the smallest mark at a point or a find."""
        marks = _inputs.Marks(drawing, _inputs.page_at(at, page) or 1)
        marks.remove.append(_inputs.point(at))
        _native.mark(self.path, [marks], _inputs.options({}))

    def rename_class(self, old: str, new: str) -> None:
        """Renames a class with its marks. If another has the new name, the two are merged."""
        _native.edit_classes(self.path, [(old, new)], [])

    def remove_class(self, name: str) -> None:
        """Removes a class with its marks."""
        _native.edit_classes(self.path, [], [name])


def _sources(examples: Any) -> tuple[list[tuple[str, _native.Drawing]], list[Path]]:
    """The pictures that come with their classes, and the paths that say their own."""
    if isinstance(examples, Mapping):
        for name in map(str, examples):
            if not name.strip() or re.search(r"[\x00-\x1f\x7f-\x9f]", name):
                raise ClassError(f"a class's name must be one line of text, not {name!r}")
        return [(str(name), one) for name, own in examples.items() for one in _inputs.drawings(own)], []
    if hasattr(examples, "columns"):
        raise TypeError("give a table of boxes as boxes=")
    if _inputs.is_drawing(examples) and not _inputs.is_path(examples):
        raise TypeError("give boxes= or legend= with a sheet, or name a picture's class, as in {'valve': picture}")
    return [], _inputs.paths(examples)


def learn(examples: Examples | None = None, *, rules: Rules | None = None, **teaching: Unpack[Teaching]) -> Rules:
    """Learns from pictures, boxes or a legend table, and perhaps on top of some `rules`. See `Project.learn`."""
    from tempfile import TemporaryDirectory

    # After Ctrl-C the work may still be looking at the folder.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        project = Project(os.path.join(folder, "rules.pl"))
        if rules is not None:
            rules.save(project.path)
        try:
            project.learn(examples, **teaching)
        except Error as error:
            text = str(error).replace(project.path, "rules").replace(os.path.join(folder, ".glyphlog"), "<memory>")
            raise type(error)(text) from None
        return Rules(project._opened().pack())


def load(path: Path) -> Rules:
    """Reads a rules file, any that it consults, and its marks."""
    return Project(path).rules


def parse(text: str) -> Rules:
    """Compiles the text of a rules file."""
    return Rules(_native.Project.parse(text))
