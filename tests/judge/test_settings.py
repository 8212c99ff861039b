import subprocess
import sys

import pytest
from pydantic import ValidationError

from podium.judge import JudgeSettings, open_judge

ENDPOINT = {"kind": "endpoint", "url": "http://127.0.0.1:8080/v1", "model": "large"}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"kind": "endpoint", "model": "large"}, "both a `url` and a `model`"),
        ({"url": ENDPOINT["url"]}, "needs `kind"),
        ({"estimate": False}, "need a pretrained `model`"),
        (ENDPOINT | {"calibration": (1, 0)}, "for a local model"),
        (ENDPOINT | {"url": "localhost:8080"}, "an address such as"),
        (ENDPOINT | {"url": "http://me:secret@localhost/v1"}, "key goes in PODIUM_JUDGE_KEY"),
        (ENDPOINT | {"key": "secret"}, "not permitted"),
    ],
)
def test_settings_that_cannot_work_are_refused_without_echoing_a_key(settings, cause):
    with pytest.raises(ValidationError, match=cause) as refusal:
        JudgeSettings(**settings)
    assert "secret" not in str(refusal.value)


def test_the_route_itself_serves_as_the_url():
    whole = JudgeSettings(**ENDPOINT | {"url": f"{ENDPOINT['url']}/chat/completions/"})
    assert whole == JudgeSettings(**ENDPOINT)


def test_none_opens_no_judge():
    assert open_judge(JudgeSettings(kind="none")) is None


def test_opening_a_judge_loads_nothing_heavy(tmp_path):
    pytest.importorskip("transformers")
    script = f"""
import sys
from podium.judge import JudgeSettings, open_judge
for settings in ({{}}, {ENDPOINT}):
    open_judge(JudgeSettings(**settings), cache=sys.argv[1]).info
assert not {{"torch", "transformers", "openai"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)


def test_default_settings_are_stored_as_the_first_release_stored_them():
    assert "reads_answer" not in JudgeSettings().model_dump()
    first = JudgeSettings(reads_answer=False)
    assert JudgeSettings.model_validate(first.model_dump(mode="json")) == first
