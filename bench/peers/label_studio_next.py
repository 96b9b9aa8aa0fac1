"""Times Label Studio from saving an annotation to the next task's answer, with no network or painting: DIRECTORY FILE COUNT"""

import json
import sys
import time

from label_studio_setup import CONFIG, check_response, create_project, import_file, start_label_studio

directory, path, count = sys.argv[1:]
client = start_label_studio(directory)
project = create_project(client, CONFIG)
import_file(client, project, path)
answer = [{"from_name": "class", "to_name": "text", "type": "choices", "value": {"choices": ["one"]}}]
task = check_response(client.get(f"/api/projects/{project}/next/"))
milliseconds = []
for _ in range(int(count)):
    began = time.perf_counter()
    check_response(client.post(f"/api/tasks/{task['id']}/annotations/", {"result": answer}, format="json"))
    task = check_response(client.get(f"/api/projects/{project}/next/"))
    milliseconds.append(1000 * (time.perf_counter() - began))
print(json.dumps(milliseconds))
