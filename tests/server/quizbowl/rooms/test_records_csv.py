"""Records in and out as CSV, and the awards that they give."""

import csv
import io
import re
from fractions import Fraction

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from podium.server.quizbowl.adjudication import desk
from podium.server.quizbowl.adjudication.decisions import case_key
from podium.server.quizbowl.rooms import awards
from podium.server.quizbowl.rooms.models import Consultation, Room
from tests.server.conftest import phase_row
from tests.server.entries import QUIZ
from tests.server.quizbowl.rooms.live import PRACTICE
from tests.server.quizbowl.rooms.made import system

SHEET = f"/organise{PRACTICE}human-play.csv"
HEADER = "team,qid,part,first_answer,final_answer,system"


def upload(organiser, text, encoding="utf-8", **more):
    return organiser.post(
        SHEET, {"file": SimpleUploadedFile("event.csv", text.encode(encoding))} | more
    )


def confirm(organiser, page, missing="keep"):
    """Press a button on the page that shows what an import would lose."""
    assert page.status_code == 409
    fields = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text))
    return organiser.post(SHEET, fields | {"missing": missing})


def edited(exported, line, **cells):
    """An export with some cells of one line changed, or of every line."""
    table = list(csv.DictReader(io.StringIO(exported.lstrip("\ufeff"))))
    for row in table if line is None else [table[line - 2]]:
        row |= cells
    writer = csv.DictWriter(text := io.StringIO(), table[0])
    writer.writeheader()
    writer.writerows(table)
    return text.getvalue()


def rows(count, first="Norway", final="Sweden", name="Sage"):
    return "\n".join([HEADER, *(f"T{n},sample-b-1,1,{first},{final},{name}" for n in range(count))])


def figures():
    found = awards.standings(phase_row(f"{QUIZ}/practice"))
    return {row.submission.name: row.influence for row in found}


def human_awards(visitor):
    page = visitor.get(f"{PRACTICE}awards/").text.partition('aria-label="Human awards"')[2]
    return re.findall(r"<b>(?:<bdi>)?([^<]+)", page.partition("</ul>")[0])


def test_below_ten_parts_there_is_not_enough_play(organiser, anyone):
    system("Sage", answers=["Sweden"])
    upload(organiser, rows(9))
    assert human_awards(anyone) == ["not enough play"] * 4
    upload(organiser, rows(10), replace="on")
    assert human_awards(anyone) == ["Sage Lab", "not enough play"] * 2
    assert figures()["Sage"].boost.value == 1


def test_practice_and_withdrawn_rooms_and_disqualified_systems_do_not_count(table, organiser):
    entry = system("Sage", answers=["Sweden"])
    for room in (table(entry), table(entry, counts="on")):
        owls = room.join("Owls")
        room.go_to("Bonus 1, part 1")
        room.say(owls, "Norway")
        room.say(owls, "Sweden")
    assert (Consultation.objects.count(), figures()["Sage"].shown) == (2, 1)
    organiser.post(f"/organise/rooms/{room.code}/", {"action": "withdraw"})
    assert (figures(), len(organiser.get(SHEET).text.splitlines())) == ({}, 1)
    organiser.post(f"/organise/rooms/{room.code}/", {"action": "restore"})
    assert figures()["Sage"].shown == 1
    organiser.post(f"/organise/submissions/{entry}/", {"reason": "It cheated."})
    assert figures() == {}


def test_an_export_keeps_text_as_text_and_comes_back_unchanged(table, organiser):
    room = table(system("Sage", answers=["=1+1"]), system("Mute"), counts="on", name="@Hall")
    owls = room.join("+Ω\u200cwls; 1")
    room.go_to("Bonus 1, part 1")
    room.say(owls, "1/2")
    room.say(owls, "=1+1")
    room.move(room.host, "overrule", target="=1+1", correct="true")
    exported, before = organiser.get(SHEET).text, figures()
    cells = {cell for row in csv.reader(io.StringIO(exported)) for cell in row}
    assert {"'@Hall", "'+Ω\u200cwls; 1", "'1/2", "'=1+1"} <= cells
    assert (before["Sage"].helped, before["Mute"].helped) == (1, 0)
    for _ in ("over the same records", "into an empty site"):
        assert upload(organiser, exported, replace="on").status_code == 302
        assert (organiser.get(SHEET).text, figures()) == (exported, before)
        Room.objects.all().delete()


def test_a_sheet_as_a_spreadsheet_saves_it_gives_the_same_records(organiser):
    system("Sage", answers=["Sweden"])
    upload(
        organiser, f"{HEADER},suggestion,confidence\nOwls,sample-b-1,1,,Sweden,Sage,Sweden,5.0E-01"
    )
    clean = organiser.get(SHEET).text
    Room.objects.all().delete()
    typed = (
        "Our event;;\r\n\r\n"
        "Team;QID;Part;First answer;Final Answer;System;Suggestion;Confidence\r\n"
        " Owls ;sample-packet1-b-1;1;;Sweden;sage lab;Sweden;50 %\r\n;;;;;;;\r\n"
    )
    assert upload(organiser, typed, "utf-8-sig").status_code == 302
    assert edited(organiser.get(SHEET).text, 2, record="") == edited(clean, 2, record="")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Owls,sample-t-1,1,a,b,Sage", "no bonus &#x27;sample-t-1"),
        ("Owls,sample-b-1,4,a,b,Sage", "has no part 4"),
        ("Owls,sample-b-1,one,a,b,Sage", "`part`"),
        (",sample-b-1,1,a,b,Sage", "`team` is missing"),
        ("Owls,sample-b-1,1,a,b,Nobody", "no entry of this phase is named"),
        ("Owls,sample-b-1,1,a,b,Twin", "fits several entries"),
        ("t0,sample-b-1,1,Norway,Sweden,Sage", "given twice"),
        ("T0,sample-b-1,1,Norway,Oslo,Twin Lab: Twin", "differ from line 2"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(organiser, row, cause):
    system("Sage"), system("Twin"), system("Other")
    phase_row(f"{QUIZ}/practice").submissions.filter(name="Other").update(name="Twin")
    reply = upload(organiser, f"{rows(1)}\n{row}")
    assert (reply.status_code, Room.objects.count()) == (422, 0)
    assert "event.csv, line 3" in reply.text
    assert cause in reply.text


def test_the_awards_follow_an_adjudication_but_not_past_a_moderators_word(organiser):
    system("Sage", answers=["Svea rike"])
    text = rows(10, final="Svea rike").replace(HEADER, f"{HEADER},first_verdict")
    upload(organiser, text.replace("Sage\n", "Sage,yes\n", 2))
    assert figures()["Sage"].boost.value == Fraction(-2, 10)
    earlier = organiser.get(SHEET).text
    case = case_key(("sample-b-1", 1, "svea rike"))
    desk.decide(phase_row(f"{QUIZ}/practice"), case, "accept", by=None, reason="Old name.")
    assert figures()["Sage"].boost.value == Fraction(8, 10)
    assert confirm(organiser, upload(organiser, earlier, replace="on")).status_code == 302
    assert figures()["Sage"].boost.value == Fraction(8, 10)


def test_a_file_replaces_a_rooms_records_whole_and_only_on_request(organiser):
    system("Sage")
    upload(organiser, rows(5))
    corrected = rows(3).replace("T0", "Renamed")
    assert "already has records" in upload(organiser, corrected).text
    assert figures()["Sage"].shown == 5
    done = confirm(organiser, upload(organiser, corrected, replace="on"), "delete")
    assert "1 new, 2 as they were, 3 deleted" in organiser.get(done.url).text
    assert figures()["Sage"].shown == 3
    Room.objects.update(withdrawn=True)
    assert "is withdrawn" in upload(organiser, corrected, replace="on").text


def test_no_play_is_deleted_unseen_nor_counted_twice_and_no_edit_is_ignored_unseen(
    table, organiser
):
    room = table(system("Sage", answers=["Sweden"]), counts="on")
    owls = room.join("Owls")

    def play(part, final):
        room.go_to(f"Bonus 1, part {part}")
        room.say(owls, "Norway")
        room.say(owls, final)

    play(1, "Svea rike")
    exported = organiser.get(SHEET).text
    play(2, "Uppsala")
    page = upload(organiser, edited(exported, 2, final_judged="accept"), replace="on")
    assert "put accept in <code>final_verdict</code>" in page.text
    corrected = edited(exported, 2, final_verdict="accept", room="Town hall")
    page = upload(organiser, corrected, replace="on")
    assert ("“Uppsala”" in page.text, room.scores["Owls"]) == (True, "0")
    play(3, "Kronan")
    page = confirm(organiser, page, "delete")  # More has been played than that page showed.
    assert ("“Kronan”" in page.text, Consultation.objects.count()) == (True, 3)
    assert confirm(organiser, page).status_code == 302
    assert list(Consultation.objects.values_list("room__name", flat=True)) == ["Town hall"] * 3
    assert (figures()["Sage"].helped, room.scores["Owls"]) == (1, "3.33")
    assert "goes from accept to" in upload(organiser, exported, replace="on").text

    # A file of format 1 has no ids, and one that was typed may not say that it is a copy.
    old = edited(organiser.get(SHEET).text, None, record="", format=1, room="Renamed")
    assert "repeat the room" in upload(organiser, edited(old, None, format=""), replace="on").text
    assert upload(organiser, old, replace="on").status_code == 302
    assert list(Consultation.objects.values_list("room__name", flat=True)) == ["Renamed"] * 3


def test_awards_are_hidden_with_the_scores(organiser, anyone):
    system("Sage", answers=["Sweden"])
    upload(organiser, rows(10))
    organiser.act(f"{QUIZ}/practice", "freeze")
    assert human_awards(anyone) == []
    organiser.act(f"{QUIZ}/practice", "hide")
    assert "Sage" not in anyone.get(f"{PRACTICE}awards/").text
    assert anyone.get(f"{PRACTICE}awards/?live=1").status_code == 403
    assert organiser.get(f"{PRACTICE}awards/?live=1").text.count("Sage Lab") == 5
