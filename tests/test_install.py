"""The package as a user gets it: built, installed elsewhere, and run away from the checkout."""

import os
import subprocess
import sys
import zipfile

import pytest

from podium import extras
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = folder.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(folder / "site")
    return folder / "site"


def test_the_wheel_holds_every_file_of_the_package(installed):
    def files(root):
        found = (root / "podium").rglob("*")
        return {p.relative_to(root) for p in found if p.is_file() and "__pycache__" not in p.parts}

    assert files(installed) == files(ROOT / "src")


def test_the_demo_runs_from_the_wheel_with_no_extra(installed, tmp_path):
    heavy = sorted({module for modules in extras.MODULES.values() for module in modules})
    code = (
        f"import sys; sys.modules.update(dict.fromkeys({heavy}))\n"
        f"import podium.cli; assert podium.__file__.startswith({str(installed)!r})\n"
        "podium.cli.main(['demo'])"
    )
    environment = os.environ | {"PYTHONPATH": str(installed)}
    out = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True
    )
    assert "sample-oracle" in out
    assert 'pip install ".[judge]"' in out
    assert "Sample results" in (tmp_path / "podium-demo.html").read_text(encoding="utf-8")
