"""Exceptions, warnings and notes. The native module raises and calls these by name."""

import sys
import warnings


class Error(Exception):
    """Whatever went wrong. Its text names the file, the place and the cause."""


class DrawingError(Error):
    """A drawing or a folder of them cannot be read, or is no line drawing."""


class PrologError(Error):
    """Rules, a goal or a task have a mistake, or raised an error while they ran."""


class MarkError(Error):
    """A labels file or a box cannot be used."""


class ClassError(Error):
    """A class is not there, or cannot be changed so."""


class LearningError(Error):
    """No rule could be learned."""


class FileError(Error):
    """A rules or labels file cannot be read or written."""


class GlyphlogWarning(UserWarning):
    """Something that may make a result wrong, such as a picture that was left out."""


def warn(text: str) -> None:
    """Warns at the line that called into this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, GlyphlogWarning, stacklevel=level)


def note(text: str) -> None:
    """Logs how something was read."""
    import logging

    logging.getLogger("glyphlog").info("%s", text)


def write(text: str) -> None:
    """Passes on what a goal wrote."""
    print(text, end="")
