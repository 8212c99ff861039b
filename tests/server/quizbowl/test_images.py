from tests.arena.conftest import bwrap  # noqa: F401 (a fixture)
from tests.arena.images.builders import SERVER, file
from tests.arena.images.conftest import base_layout, image  # noqa: F401 (fixtures)
from tests.server.entries import QUIZ


def test_a_container_image_is_uploaded_tried_and_ranked(team, image):  # noqa: F811
    server = SERVER.replace(b"eval $code =~ tr/~/ /r", b'"Orion"').replace(b"$code ||", b"$body ||")
    image.add(file("/app/serve", server.replace(b'"$answer"', b'"$answer", "buzz": true')))
    owls = team()
    shown = owls.shown(owls.entered(QUIZ, ("image.tar", image.save().read_bytes())))
    assert shown["status"] == "scored", shown["error"]
    assert 0 < shown["scores"]["lightweight"]["score"] < shown["scores"]["heavyweight"]["score"]
