import runpy
import shutil
from pathlib import Path

from podium.audio import choices, matcher_version


def test_the_version_follows_the_code_and_not_its_place_or_line_endings(tmp_path):
    def version():
        return runpy.run_path(str(copy / "version.py"))["matcher_version"]()

    copy = shutil.copytree(Path(choices.__file__).parent, tmp_path / "copy")
    code = (copy / "pick.py").read_bytes()
    (copy / "pick.py").write_bytes(code.replace(b"\n", b"\r\n"))
    assert version() == matcher_version()
    (copy / "pick.py").write_bytes(code + b"LIMIT = 1\n")
    assert version() != matcher_version()
