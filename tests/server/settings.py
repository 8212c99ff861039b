"""The site's own settings, on a folder of the test run's."""

import atexit
import os
import tempfile
from unittest import mock

_folder = tempfile.TemporaryDirectory(prefix="podium-tests-")
atexit.register(_folder.cleanup)

_clean = {name: value for name, value in os.environ.items() if not name.startswith("PODIUM_")}
with mock.patch.dict(os.environ, _clean | {"PODIUM_DATA": _folder.name}, clear=True):
    from podium.server.settings import *  # noqa: F403

SECRET_KEY = "only for tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
