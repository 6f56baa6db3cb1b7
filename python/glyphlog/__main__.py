"""The `glyphlog` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler would only take a note of Ctrl-C, which nobody reads until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["glyphlog", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
