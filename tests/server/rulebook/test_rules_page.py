import re

import pytest

from podium import audio, quizbowl
from podium.server.competitions.kinds import kind_named
from podium.server.competitions.rule_tables import StatesRules
from podium.server.organiser.loading import load
from tests.server.conftest import AFTERWARDS, body, path
from tests.server.entries import AUDIO, QUIZ, edit, serve_model
from tests.server.rulebook.changed import OWN


def words(visitor, competition):
    page = visitor.get(f"/competitions/{competition}/rules/").text
    return " ".join(re.sub("<.*?>", " ", page).split())


def test_the_page_is_drawn_from_the_file(files, anyone):
    load(edit(files[QUIZ], "[[tracks]]", f"{OWN}[[tracks]]"))
    page, text = anyone.get(f"/competitions/{QUIZ}/rules/").text, words(anyone, QUIZ)
    assert "<h2>Eligibility</h2>" in page
    assert "No <strong>sharing</strong>. &lt;script&gt;" in page
    assert '<a href="https://example.org/a.png">a</a>' in page
    assert not re.search('href="javascript|<img|<b>', page)
    for told in (
        *("Correct commit 17", "Wrong commit −4", "Correct bonus part 2.5", "Class Tiny Open"),
        *("Size under 12,345,678 bytes any", "Time for a call 7.5 s", "5 a day", "3 in total"),
        *("Winner, Tiny &lt;b&gt;$500", "Second place, Open", "Best system from undergraduates"),
    ):
        assert told in text
    assert "First buzz: right, wrong 10, −2" in text
    assert "Most chosen by human teams, adjusted" in text
    assert "Heavyweight" not in text


def test_the_api_gives_every_setting_under_its_name_in_the_file(files, anyone):
    load(edit(files[QUIZ], "[[tracks]]", f"{OWN}[[tracks]]"))
    quiz, heard = (each["scoring"] for each in anyone.get("/api/competitions").json())
    assert (list(quiz), list(heard)) == tuple(
        list(each.model_fields) for each in (quizbowl.Rules, audio.Rules)
    )
    assert (quiz["base"], quiz["bonus_part"], quiz["power"], heard["floor"]) == (17, 2.5, 2, 0.2)
    assert quiz["classes"] == [{"name": "tiny", "cap": 12_345_678}, {"name": "open", "cap": None}]


def test_a_kind_with_no_words_of_its_own_has_its_settings_listed(anyone, monkeypatch):
    monkeypatch.setattr("podium.server.competitions.rule_tables.StatesRules", type("Other", (), {}))
    assert isinstance(kind_named("audio"), StatesRules)
    assert "chain_limit 10000 criteria 5 floor 0.2" in words(anyone, AUDIO)


def test_a_final_phase_shows_the_rules_that_it_had(files, anyone, organiser, clock):
    clock.set(AFTERWARDS)
    organiser.act(f"{QUIZ}/practice", "release")
    organiser.post(f"/organise{path(f'{QUIZ}/practice')}finalise/", {"despite": "on"})
    load(edit(files[QUIZ], "[[tracks]]", "[scoring]\nbase = 17\n[[tracks]]"))
    assert re.findall(r"Scoring (\w+) Correct commit (\d+)", words(anyone, QUIZ)) == [
        ("Practice", "10"),
        ("Final", "17"),
    ]
    quiz = anyone.get("/api/competitions").json()[0]
    assert [each["scoring"]["base"] for each in (quiz, *quiz["phases"])] == [17, 10, 17]


@pytest.mark.parametrize(
    "judge",
    [
        'kind = "endpoint"\nurl = "http://127.0.0.1:9/hush"\nmodel = "/hush/large"',
        'kind = "local"\nmodel = "hush/large"',
    ],
)
def test_no_address_key_or_folder_is_shown(files, anyone, judge):
    for competition in files.values():
        (competition.parent / "hush" / "large").mkdir(parents=True)
    offers = '[runtimes]\nrt = "hush/large"\n[base_models]\n"acme/big" = "hush/large"\n[[tracks]]'
    served = 'key_env = "HUSH_KEY"\nmodel = "hush"'
    load(serve_model(edit(files[QUIZ], "[[tracks]]", offers), "http://127.0.0.1:9/hush", served))
    load(edit(files[AUDIO], 'kind = "none"', judge))
    assert "Runtimes rt Base models acme/big Served model Lab/small 3 GB" in words(anyone, QUIZ)
    assert "Judge Model large" in words(anyone, AUDIO)
    routes = ["/api/competitions", *(f"/competitions/{each}/rules/" for each in files)]
    routes += re.findall(r'href="([^"]*/scoring/.*?)"', "".join(anyone.get(r).text for r in routes))
    assert len(routes) > 9
    for route in routes:
        assert not re.search(rb"(?i)hush|127\.0|/tmp", body(anyone.get(route))), route
