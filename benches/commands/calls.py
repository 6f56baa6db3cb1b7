"""Makes one call of the Python package, and ends stderr with its wall and processor seconds.

Each does all the work of its command, such as loading the rules. Only starting Python and the imports are not timed.
"""

import sys
import time
from collections.abc import Callable

import glyphlog


def call(name: str, first: str, second: str = "") -> Callable[[], object]:
    if name == "array":
        import numpy
        from PIL import Image

        pixels = numpy.asarray(Image.open(second))
        return lambda: glyphlog.load(first).spot(pixels)
    calls: dict[str, Callable[[], object]] = {
        "learn": lambda: glyphlog.learn(first).save("out.pl"),
        "spot": lambda: glyphlog.load(first).spot(second),
        "mark": lambda: glyphlog.Project(first).mark(second, wrong=(210, 190, 390, 290)),
        "explain": lambda: glyphlog.load(first).explain(second, (300, 240)),
        "nets": lambda: glyphlog.load(first).nets(second),
        "query": lambda: glyphlog.query(second, load=first),
        "induce": lambda: glyphlog.induce(first),
    }
    return calls[name]


if __name__ == "__main__":
    work = call(*sys.argv[1:])
    wall, processor = time.perf_counter(), time.process_time()
    result = work()
    print(time.perf_counter() - wall, time.process_time() - processor, file=sys.stderr)
