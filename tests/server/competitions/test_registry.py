from podium.server.competitions.models import Competition
from tests.server.conftest import path
from tests.server.entries import AUDIO, QUIZ


def test_a_competition_whose_package_is_gone_says_so_and_leaves_the_rest_working(anyone):
    Competition.objects.filter(slug=AUDIO).update(kind="chess")
    gone = anyone.get(path(f"{AUDIO}/final"))
    assert gone.status_code == 503
    assert "the package for chess competitions is not installed" in gone.text
    assert [anyone.get(page).status_code for page in ("/", path(f"{QUIZ}/final"))] == [200, 200]


def test_one_kinds_pages_are_not_found_in_another(organiser):
    for page in ("play/", "verdicts/", "adjudications/"):
        assert organiser.get(path(f"{AUDIO}/final") + page).status_code == 404
        assert organiser.get(path(f"{QUIZ}/final") + page).status_code == 200


def test_an_unknown_preset_is_answered_with_those_installed(podium, tmp_path):
    refused = podium("competition", "new", "chess", tmp_path / "chess.toml")
    assert (refused.status, list(tmp_path.iterdir())) == (2, [])
    assert "there are audio-reasoning-2026, qanta-2026" in refused.err
