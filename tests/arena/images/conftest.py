import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.arena.images.builders import SERVER, ImageBuilder, file, tool


@pytest.fixture(scope="session")
def base_layout(bwrap, program, tmp_path_factory):
    """An image with no Python: this machine's Perl, its libraries, and a server in /app."""
    program("umoci")
    program("skopeo")
    perl = program("perl")
    linked = subprocess.run(["ldd", perl], capture_output=True, text=True).stdout
    libraries = [file(path, Path(path).read_bytes()) for path in re.findall(r"(/\S+) \(", linked)]
    image = ImageBuilder(tmp_path_factory.mktemp("base") / "layout")
    tool("umoci", "init", "--layout", image.layout)
    tool("umoci", "new", "--image", image.name)
    image.add(
        file("/opt/bin/perl", Path(perl).read_bytes()), file("/app/serve", SERVER), *libraries
    )
    return image.configure(entrypoint="perl", cmd="serve", workingdir="/app", env="PATH=/opt/bin")


@pytest.fixture
def image(base_layout, tmp_path):
    return ImageBuilder(shutil.copytree(base_layout.layout, tmp_path / "layout"))
