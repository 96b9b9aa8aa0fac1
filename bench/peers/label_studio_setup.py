"""Label Studio inside this process. Requests go through Django's test client, so nothing listens on a port."""

import os
import pkgutil
import shutil
import sys
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

# The django-environ that Label Studio pins asks for this, which Python 3.14 removed.
pkgutil.find_loader = find_spec

CONFIG = """<View>
  <Text name="text" value="$text"/>
  <Choices name="class" toName="text"><Choice value="one"/><Choice value="other"/></Choices>
</View>"""


def reject_network_access(event, _):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        raise OSError("Label Studio has no network in a benchmark.")


def start_label_studio(directory):
    """Returns a signed-in API client for an empty Label Studio that keeps its data in `directory`."""
    sys.addaudithook(reject_network_access)
    switches = {
        "BASE_DATA_DIR": str(directory),
        "COLLECT_ANALYTICS": "false",
        "LATEST_VERSION_CHECK": "false",
        "SENTRY_DSN": "",
        "FRONTEND_SENTRY_DSN": "",
    }
    os.environ.update({f"LABEL_STUDIO_{name}": value for name, value in switches.items()})
    os.environ["DJANGO_SETTINGS_MODULE"] = "label_studio.core.settings.label_studio"
    sys.path.insert(0, find_spec("label_studio").submodule_search_locations[0])

    # Its migrations take far longer than any import, so the empty database is kept with the environment.
    database = Path(directory, "label_studio.sqlite3")
    empty = Path(sys.prefix, f"empty-{version('label-studio')}.sqlite3")
    Path(directory).mkdir(parents=True, exist_ok=True)
    if empty.exists():
        shutil.copy(empty, database)

    import django
    from django.core.management import call_command

    django.setup()
    if not empty.exists():
        call_command("migrate", verbosity=0)
        django.db.connection.cursor().execute("VACUUM INTO %s", [str(empty)])

    from organizations.models import Organization
    from rest_framework.test import APIClient
    from users.models import User

    user = User.objects.create_user(email="lead@example.org")
    user.active_organization = Organization.create_organization(created_by=user, title="Benchmark")
    user.save()
    client = APIClient()
    client.force_authenticate(user)
    return client


def check_response(response):
    assert response.status_code < 300, response.content[:2000]
    return response.json()


def create_project(client, config):
    return check_response(client.post("/api/projects/", {"title": "Benchmark", "label_config": config}, format="json"))["id"]


def import_file(client, project, path):
    """The response has `task_count`, `annotation_count` and `prediction_count`."""
    with open(path, "rb") as file:
        return check_response(client.post(f"/api/projects/{project}/import", {"file": file}, format="multipart"))
