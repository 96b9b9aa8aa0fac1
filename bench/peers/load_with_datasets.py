"""Prints the documents of a Hugging Face directory, a Parquet file or a workbook, as those formats' own libraries read them."""

import json
import os
import sys

path = sys.argv[1]
os.environ.update(
    HF_HUB_OFFLINE="1", HF_DATASETS_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1", HF_HOME=os.path.join(os.path.dirname(path), "hf")
)

import datasets
import openpyxl
import pyarrow.parquet

datasets.disable_progress_bars()

if path.endswith(".parquet"):
    rows = pyarrow.parquet.read_table(path).to_pylist()
elif path.endswith(".xlsx"):
    header, *cells = openpyxl.load_workbook(path).active.values
    rows = [dict(zip(header, row)) for row in cells]
    for row in rows:
        row.update(labels=row["labels"].split("|"), evidence=json.loads(row["evidence"] or "[]"))
else:
    rows = [row for split in datasets.load_dataset(path).values() for row in split]

for row in rows:
    row["quotes"] = [row["text"][span["start"] : span["end"]] for span in row["evidence"]]
print(json.dumps(rows, default=str))
