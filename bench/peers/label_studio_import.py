"""Times Label Studio's import of each file into a project of its own: DIRECTORY FILE…"""

import json
import sys
import time

from label_studio_setup import CONFIG, create_project, import_file, start_label_studio

directory, *paths = sys.argv[1:]
client = start_label_studio(directory)
results = []
for path in paths:
    project = create_project(client, CONFIG)
    began = time.perf_counter()
    count = import_file(client, project, path)["task_count"]
    results.append({"count": count, "seconds": time.perf_counter() - began})
print(json.dumps(results))
