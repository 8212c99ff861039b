"""What a person does to register and sign in."""

import re

from tests.server.entries import AUDIO, QUIZ

FORM = {
    "name": "<b>Ωwls</b>, =1+1",
    "email": "Owls@Example.org",
    "password": "a long passphrase",
    "members": "First Member <first@example.org>\r\n\r\nSecond Member",
    "division": "undergraduate",
    "tracks": [f"{QUIZ}/systems", f"{AUDIO}/agent"],
}


def link(letter):
    return re.search(r"http://127\.0\.0\.1:8000(\S+)", letter.body)[1]


def signs_in(visitor, password=FORM["password"], address="OWLS@example.org"):
    return visitor.post("/sign-in/", {"username": address, "password": password}).status_code
