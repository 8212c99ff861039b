import pytest

from podium.files import InputError
from podium.listeners.agent import AgentSettings
from podium.listeners.agent.toolbox import toolbox
from tests.conftest import ROOT

PLUGIN = """
class Sonar:
    name = "{name}"
    description = "How deep is the water?"
    def listen(self, clip):
        return []
"""


def tools(**settings):
    found = toolbox(AgentSettings(whisper="openai/whisper-tiny", **settings))
    return {tool.name: tool for tool in found}


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lay a package out as pip does."""

    def run(source):
        module = f"plugin_{tmp_path.name}"
        (tmp_path / f"{module}.py").write_text(source)
        (info := tmp_path / "sonar-1.dist-info").mkdir()
        (info / "METADATA").write_text("Name: sonar\nVersion: 1\n")
        (info / "entry_points.txt").write_text(
            f"[podium.listeners.tools]\nsonar = {module}:Sonar\n"
        )
        monkeypatch.syspath_prepend(tmp_path)

    return run


@pytest.mark.parametrize("name", ["sonar", "tempo"])
def test_an_installed_package_adds_a_tool_or_replaces_one(install, name):
    install(PLUGIN.format(name=name))
    assert tools()[name].description == "How deep is the water?"


@pytest.mark.parametrize("source", ["import not_installed", "class Sonar: name = 'x'"])
def test_a_tool_that_cannot_be_loaded_is_named_and_can_be_left_out(install, source):
    install(source)
    with pytest.raises(InputError, match="the tool 'sonar'"):
        tools()
    assert "sonar" not in tools(without=["sonar"])


def test_tools_are_left_out_by_name():
    assert set(tools()) - set(tools(without=["emotion", "tempo"])) == {"emotion", "tempo"}
    with pytest.raises(InputError, match=r"no tool is called 'tmepo'; there are .*tempo"):
        tools(without=["tmepo"])


def test_a_model_that_is_not_whisper_is_refused():
    with pytest.raises(InputError, match="is a t5, not a whisper"):
        toolbox(AgentSettings(whisper="google/flan-t5-small"))


def test_every_setting_is_in_the_manual():
    page = (ROOT / "docs" / "reference" / "audio-agent.md").read_text(encoding="utf-8")
    assert [name for name in AgentSettings.model_fields if f"`{name}`" not in page] == []
