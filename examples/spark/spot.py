"""Spots symbols on many sheets with Spark, and prints the finds as JSON lines.

    pip install pyspark
    python examples/spark/spot.py rules.pl sheets/*.png > finds.jsonl

On a cluster, start it with spark-submit. Every worker needs glyphlog on its PATH, and the rules and
the sheets at the same paths.
"""

import os
import shlex
import sys

from pyspark import SparkContext

# Each task reads the rules once, so it is given a few sheets.
SHEETS_A_TASK = 4

if len(sys.argv) < 3:
    sys.exit(__doc__)
rules, *sheets = map(os.path.abspath, sys.argv[1:])
# Spark runs a task on each core, so each process takes one thread.
command = ["glyphlog", "spot", rules, "-", "--format", "jsonl", "--threads", "1"]

with SparkContext(appName="glyphlog") as spark:
    tasks = spark.parallelize(sheets, max(1, len(sheets) // SHEETS_A_TASK))
    for find in tasks.pipe(shlex.join(command), env=dict(PATH=os.environ["PATH"]), checkCode=True).collect():
        print(find)
