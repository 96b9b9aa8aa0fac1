"""Makes a Label Studio project from a config and its tasks, exports it again, and prints the documents and that export's time."""

import json
import sys
import time
from pathlib import Path

from label_studio_setup import check_response, create_project, import_file, start_label_studio

tasks, config = map(Path, sys.argv[1:])
client = start_label_studio(tasks.parent / "label-studio-data")
project = create_project(client, config.read_text(encoding="utf-8"))
import_file(client, project, tasks)

began = time.perf_counter()
response = client.get(f"/api/projects/{project}/export", {"exportType": "JSON", "download_all_tasks": "true"})
content = b"".join(response.streaming_content)
seconds = time.perf_counter() - began
(tasks.parent / "from-label-studio.json").write_bytes(content)

# Saving the config again makes Label Studio check every annotation against it.
check_response(client.patch(f"/api/projects/{project}/", {"label_config": config.read_text(encoding="utf-8")}, format="json"))

rows = []
for task in json.loads(content):
    values = [item["value"] for annotation in task["annotations"] for item in annotation["result"]]
    labels = [label for value in values for label in value.get("choices", [])]
    quotes = [task["data"]["text"][value["start"] : value["end"]] for value in values if "start" in value]
    rows.append({**task["data"], "labels": labels, "quotes": quotes})
print(json.dumps({"rows": rows, "seconds": seconds}))
