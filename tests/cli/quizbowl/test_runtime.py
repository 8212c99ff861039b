import pytest

from tests.arena.builders import manifest, write_entry

pytestmark = pytest.mark.usefixtures("working_folder")

PLAY = ("quizbowl", "play", "--questions", "q.jsonl", "--system", "entry", "--out", "run")


def test_a_runtime_is_built_with_its_dependencies_and_counted(podium, tmp_path):
    write_entry(tmp_path / "entry", setup="import jinja2", settings='runtime = "web"')
    assert "needs the runtime 'web'" in podium(*PLAY).err
    built = podium("quizbowl", "runtime", "rt", "--package", "Jinja2", "--json").json
    assert list(built["packages"]) == ["jinja2", "markupsafe"]
    assert podium(*PLAY, "--runtime", "rt", "--json").json["failures"] == {}
    assert manifest(tmp_path / "run")["system"]["runtime"] == {"web": built["size_bytes"]}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rt", "--package", "not-installed-here"], "is not installed beside Podium"),
        (["rt", "--package", "jinja2==3"], "with no version"),
        ([".", "--package", "jinja2"], "neither empty nor a runtime"),
    ],
)
def test_a_runtime_that_cannot_be_built_is_explained(podium, arguments, cause):
    outcome = podium("quizbowl", "runtime", *arguments)
    assert outcome.status == 2
    assert cause in outcome.err
