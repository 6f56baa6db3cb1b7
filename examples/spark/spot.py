"""Spots symbols on many sheets with Spark, and prints the finds as JSON lines.

    pip install pyspark
    python examples/spark/spot.py rules.pl sheets/*.png > finds.jsonl

On a cluster, start it with spark-submit. Every worker needs glyphlog on its PATH, and the rules and
the sheets at the same paths.

A sheet that cannot be read is named on stderr, the others go on, and the exit status is 2.
"""

import os
import subprocess
import sys

from pyspark import SparkContext

# Each task reads the rules once, so it is given a few sheets.
SHEETS_A_TASK = 4


def spot(rules, sheets):
    """Yields the finished runs of the command. One that fails must not fail its task, or Spark drops the job."""
    # Spark runs a task on each core, so each process takes one thread.
    command = ["glyphlog", "spot", rules, *sheets, "--format", "jsonl", "--threads", "1"]
    run = subprocess.run(command, capture_output=True, encoding="utf-8")
    if run.returncode in (0, 2):
        yield run
    elif len(sheets) > 1:
        # It was killed, as for lack of memory, before it reached the other sheets.
        for sheet in sheets:
            yield from spot(rules, [sheet])
    else:
        run.stdout = ""
        run.stderr += f"error: {sheets[0]}: glyphlog ended with status {run.returncode}\n"
        yield run


if len(sys.argv) < 3:
    sys.exit(__doc__)
rules, *sheets = map(os.path.abspath, sys.argv[1:])
batches = [sheets[at : at + SHEETS_A_TASK] for at in range(0, len(sheets), SHEETS_A_TASK)]

with SparkContext(appName="glyphlog") as spark:
    runs = spark.parallelize(batches, len(batches)).flatMap(lambda batch: spot(rules, batch)).collect()
for run in runs:
    sys.stdout.write(run.stdout)
    sys.stderr.write(run.stderr)
sys.exit(2 if any(run.returncode for run in runs) else 0)
