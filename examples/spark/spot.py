"""Spots symbols on many sheets with Spark, and prints the finds as JSON lines.

    pip install . pyspark
    python examples/spark/spot.py rules.pl sheets/*.png > finds.jsonl

On a cluster, start it with spark-submit. Every worker needs the package, and the sheets at the same paths. The rules
and their marks reach the workers pickled.

A sheet that cannot be read is named on stderr, the others go on, and the exit status is 2.
"""

import json
import os
import sys

from pyspark import SparkContext

import glyphlog


def spot(rules: glyphlog.Rules, sheet: str) -> list[glyphlog.Find] | glyphlog.Error:
    """The finds of a sheet, or its error. To raise that would fail the task, and Spark would drop the whole job."""
    # Spark runs a task on each core.
    glyphlog.set_threads(1)
    try:
        return rules.spot(sheet)
    except glyphlog.Error as error:
        return error


def main(rules_file: str, *files: str) -> int:
    rules, sheets, status = glyphlog.load(rules_file), list(map(os.path.abspath, files)), 0
    with SparkContext(appName="glyphlog") as spark:
        shared = spark.broadcast(rules)
        results = spark.parallelize(sheets, len(sheets)).map(lambda sheet: spot(shared.value, sheet)).collect()
    for result in results:
        if isinstance(result, glyphlog.Error):
            print(f"error: {result}", file=sys.stderr)
            status = 2
        else:
            sys.stdout.writelines(json.dumps(find) + "\n" for find in result)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
