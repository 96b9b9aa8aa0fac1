"""Times iamsystem and RapidFuzz on one thread. The input holds `terms`, `titles` and `notes`."""

import json
import sys
import time

from iamsystem import Matcher
from rapidfuzz import fuzz, process

with open(sys.argv[1], encoding="utf-8") as file:
    inputs = json.load(file)


def measure_throughput(annotate, notes, seconds=float("inf")):
    """Returns the notes processed within `seconds`, and their number per second."""
    start = time.perf_counter()
    done = 0
    while done < len(notes) and time.perf_counter() - start < seconds:
        annotate(notes[done])
        done += 1
    return done, done / (time.perf_counter() - start)


# It has no setting for a similarity of 85%. One edit in words of five letters or more is the nearest, and less work.
fuzzy = Matcher.build(inputs["terms"], spellwise=[dict(measure="LEVENSHTEIN", max_distance=1, min_nb_char=5)])
done, first_pass = measure_throughput(fuzzy.annot_text, inputs["notes"], seconds=12)
_, second_pass = measure_throughput(fuzzy.annot_text, inputs["notes"][:done])

titles = [title.lower() for title in inputs["titles"]]
_, rapidfuzz = measure_throughput(
    lambda note: process.cdist([note.lower()], titles, scorer=fuzz.partial_ratio, score_cutoff=85, workers=1),
    inputs["notes"],
    seconds=5,
)
print(json.dumps({"notes": done, "firstPass": first_pass, "secondPass": second_pass, "rapidfuzz": rapidfuzz}))
