import csv
import datetime
import gzip
import io
import json
import shutil

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from podium import InputError, extras, quizbowl, samples
from podium.quizbowl.packets import stream_questions
from tests.quizbowl.made import write_match_packet

ASKED = "This bird hunts at night. Name it."
PACKET = {
    "name": "Birds",
    "tossups": [{"question": ASKED, "answer": "<u>owl</u>", "category": "Science"}],
    "bonuses": [
        {"leadin": "Name these.", "parts": ["Red.", "Black."], "answers": ["robin", "crow"]}
    ],
}
TOSSUP, BONUS = PACKET["tossups"][0], PACKET["bonuses"][0]


@pytest.fixture
def save(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".parquet":
            parquet.write_table(pa.Table.from_pylist(content), path)
        elif path.suffix == ".xlsx":
            book = openpyxl.Workbook()
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        elif isinstance(content, str):
            path.write_text(content, encoding)
        elif path.suffix == ".csv":
            csv.writer(stream := io.StringIO()).writerows(content)
            path.write_text(stream.getvalue(), encoding, newline="")
        else:
            path.write_text(json.dumps(content, indent=1), encoding)
        return path

    return write


def read(*paths):
    """Every file must stream as it reads."""
    questions = quizbowl.read_questions(*paths)
    whole = [*questions.tossups.values(), *questions.bonuses.values()]
    assert sorted(stream_questions(*paths), key=repr) == sorted(whole, key=repr)
    return questions


def only(path):
    questions = read(path)
    [question] = [*questions.tossups.values(), *questions.bonuses.values()]
    return question


def refusal(*paths):
    with pytest.raises(InputError) as caught:
        quizbowl.read_questions(*paths)
    return str(caught.value)


def test_a_packet_gives_its_tossups_and_bonuses_with_ids_from_its_name(save):
    questions = read(save("round 1.json", PACKET))
    tossup, bonus = questions.tossups["round 1-t-1"], questions.bonuses["round 1-b-1"]
    assert (tossup.text, tossup.answer.line, tossup.category) == (ASKED, "<u>owl</u>", "Science")
    parts = [(part.number, part.text, part.answer.line) for part in bonus.parts]
    assert (bonus.leadin, parts) == ("Name these.", [(1, "Red.", "robin"), (2, "Black.", "crow")])
    assert questions.warnings == ()


HEADER = ["Question", "Answer Line", "Category", "Lead-in", "Part 1", "Answer 1", "Part 2"]
SHEET = [
    ["Birds, round 1"],
    [],
    [*HEADER, "Answer 2", "Part 3", "Answer 3"],
    [ASKED, "<u>owl</u>", "Science"],
    [],
    ["", "", "", "Name these.", "Red.", "robin", "Black.", "crow"],
]
NESTED = [{"question": "Red.", "answer": "robin"}, {"question": "Black.", "answer": "crow"}]
NO_CELLS = dict.fromkeys([*TOSSUP, *BONUS])
FORMS = {
    "one line": ("p.json", json.dumps(PACKET)),
    "a list of packets": ("p.json", [{"name": "1.docx", "packet": PACKET}]),
    "a search": (
        "p.json",
        {
            "tossups": {"count": 1, "questionArray": [TOSSUP]},
            "bonuses": {"count": 1, "questionArray": [BONUS]},
        },
    ),
    "bare rows": ("p.jsonl", f"{json.dumps(TOSSUP)}\n{json.dumps(BONUS)}"),
    "formatted answers": (
        "p.json",
        {
            "tossups": [TOSSUP | {"answer": "owl", "formatted_answer": "<u>owl</u>"}],
            "bonuses": [BONUS | {"answers": ["x", "y"], "formatted_answers": BONUS["answers"]}],
        },
    ),
    "sanitized fields alone": (
        "p.json",
        {
            "tossups": [{f"{key}_sanitized": cell for key, cell in TOSSUP.items()}],
            "bonuses": [{f"{key}_sanitized": cell for key, cell in BONUS.items()}],
        },
    ),
    "parts as objects": ("p.json", PACKET | {"bonuses": [BONUS | {"parts": NESTED}]}),
    "csv": ("p.csv", SHEET),
    "semicolons": ("p.csv", "\n".join(";".join(row) for row in SHEET)),
    "tabs": ("p.tsv", "\n".join("\t".join(row) for row in SHEET)),
    "unicode text": ("p.txt", "\n".join("\t".join(row) for row in SHEET), "utf-16"),
    "utf-16 json": ("p.json", PACKET, "utf-16"),
    "one sheet": ("p.xlsx", {"Round 1": SHEET}),
    "two sheets": (
        "p.xlsx",
        {"Tossups": [HEADER[:3], SHEET[3]], "Bonuses": [SHEET[2][3:], SHEET[5][3:]]},
    ),
    "parquet": ("p.parquet", [NO_CELLS | TOSSUP, NO_CELLS | BONUS]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_packet_reads_alike(save, form):
    assert read(save(*FORMS[form])) == read(save("clean/p.json", PACKET))


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("<b>An <em>owl</em> (*)</b> hoots.", "An owl hoots."),
        ("H<sub>2</sub>O&nbsp;&amp; <span class='x y'>ice</span><br/>melt", "H2O & ice melt"),
        ("Goethe (<i>“GUR-tuh”</i>) and Cauchy [“ko-SHEE”], [*] too", "Goethe and Cauchy, too"),
        ("Goethe (&quot;GUR-tuh&quot;) wrote", "Goethe wrote"),
        ("One (+) two (*) at the (+) end", "One two at the (+) end"),
        ("If a<b and c>d, R&D is &lt;b&gt; [this]", "If a<b and c>d, R&D is <b> [this]"),
    ],
)
def test_markup_is_not_read_out(save, written, spoken):
    bonus = {"leadin": written, "parts": [written], "answers": ["x"]}
    questions = read(save("p.json", [{"question": written, "answer": "x"}, bonus]))
    [tossup], [bonus] = questions.tossups.values(), questions.bonuses.values()
    assert (tossup.text, bonus.leadin, bonus.parts[0].text) == (spoken,) * 3


def test_rows_that_recorded_runs_count_on_keep_their_positions(save):
    row = {"question": "One [“wun”] two [*] three", "answer": "x"}
    assert len(only(save("own.json", [row | {"qid": "t"}])).tokens) == 5
    assert only(save("marked.parquet", [row | {"run_indices": [4]}])).marked_points == (5,)


@pytest.mark.parametrize(
    ("fields", "category"),
    [
        ({"metadata": "A. Writer, Science - Biology"}, "Science"),
        ({"metadata": "&lt;World History, AW&gt;"}, "World History"),
        ({"metadata": {"category": "Art"}}, "Art"),
        ({"qid": "t", "metadata": {"category": "Art"}}, "Art"),
        ({"category": {"name": "Myth"}}, "Myth"),
        ({}, ""),
    ],
)
def test_the_category_is_found_wherever_a_tool_keeps_it(save, fields, category):
    assert only(save("p.json", [{"question": ASKED, "answer": "x"} | fields])).category == category


def test_a_database_dump_keeps_its_ids(save):
    row = TOSSUP | {"_id": {"$oid": "63a1"}, "set": {"name": "Cup", "year": {"$numberInt": "2020"}}}
    assert only(save("tossups.json", json.dumps(row))).qid == "63a1"


def test_modaqs_mark_for_a_required_word_is_an_underline(save):
    row = {"question": ASKED, "answer": "barn <req>owl</req>"}
    assert only(save("p.json", [row])).answer.line == "barn <b><u>owl</b></u>"


def test_the_qanta_data_set_reads_alike_in_both_its_forms(save):
    row = {"qanta_id": 7, "text": ASKED, "answer": "barn owl [or Tyto]", "page": "Barn_owl"}
    tossup = only(save("qanta.json", {"version": "1", "questions": [row]}))
    assert (tossup.qid, tossup.answer.alternatives) == ("7", ("Barn_owl",))
    hub = row | {"full_question": ASKED, "raw_answer": row["answer"], "answer": row["page"]}
    sentences = [hub | {"id": f"7-sentence-{n}", "text": "This bird"} for n in range(2)]
    assert only(save("qanta.parquet", sentences)) == tossup


def test_a_wrapped_list_may_be_longer_than_any_row(save, monkeypatch):
    monkeypatch.setattr("podium.files.records.MAX_ROW_CHARACTERS", 1_000)
    path = save("big.json", json.dumps({"questions": [TOSSUP] * 50}))
    assert len(read(path).tossups) == 50


@pytest.mark.parametrize("cell", ['["owl", "it\'s"]', "['owl', \"it's\"]", "['owl'\n \"it's\"]"])
def test_a_list_of_answers_may_be_written_by_json_python_or_numpy(save, cell):
    for column in ("clean_answers", "answers", "answer"):
        answer = only(save("p.csv", [["id", "question_text", column], [1, ASKED, cell]])).answer
        assert (answer.line, answer.alternatives) == ("owl", ("it's",))


def test_the_match_softwares_pictures_are_found_and_an_answer_image_is_no_clue(tmp_path):
    match_packet = write_match_packet(tmp_path / "packet_1")
    questions = read(match_packet.parent)
    tokens, bonus = questions.tossups["t1"].tokens, questions.bonuses["b1"]
    assert [token.kind for token in tokens] == ["text", "image", "delay", "delay", "text"]
    assert tokens[1].picture == match_packet / "img" / "clue.jpg"
    assert (bonus.leadin, bonus.leadin_picture.name) == ("Look.", "lead.png")
    assert [part.picture and part.picture.name for part in bonus.parts] == ["part.png", None]
    assert [part.answer.line for part in bonus.parts] == ["<b>robin</b>", "crow"]
    assert "no sound, so each clip is a pause: t1" in questions.warnings[0]
    (match_packet / "img" / "clue.png").touch()
    assert "could be any of clue.jpg, clue.png" in refusal(match_packet)


def test_pictures_inside_parquet_are_used_and_only_a_parts_first_is_a_clue(save):
    pictures = [{"bytes": data, "path": "x.png"} for data in (b"clue", b"answer", b"other")]
    row = {"qid": "b", "leadin": "", "parts": {"question": [""] * 3, "answer": list("abc")}}
    row |= {"part_images": pictures, "part_image_splits": [0, 2, 2, 3]}
    parts = only(save("p.parquet", [row])).parts
    assert [p.picture and p.picture.read_bytes() for p in parts] == [b"clue", None, b"other"]


def test_a_picture_with_no_place_in_its_tossup_is_named(save):
    row = {"answer": "owl", "image": {"bytes": b"owl", "path": "owl.png"}}
    rows = [row | {"question": text} for text in ('<multimodal type="img">', "Name it.")]
    questions = read(save("p.parquet", rows))
    assert questions.tossups["p-t-1"].tokens[0].picture.read_bytes() == b"owl"
    assert [warning.rpartition(": ")[2] for warning in questions.warnings] == ["p-t-2"]


def test_numbers_and_whole_dates_in_a_workbook_are_answers(save):
    cells = [1984, 2.5, 0, datetime.date(1969, 7, 20), None]
    book = {"Q": [["ID", "Question", "Answer"], *([n, ASKED, c] for n, c in enumerate(cells))]}
    questions = read(save("p.xlsx", book | {"Notes": [["To do"]]}))
    lines = {qid: tossup.answer.line for qid, tossup in questions.tossups.items()}
    assert lines == {"0": "1984", "1": "2.5", "2": "0", "3": "July 20, 1969", "4": ""}
    assert "sheet Notes: has no header row" in questions.warnings[0]
    assert questions.warnings[1].endswith("adjudication: 4")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("p.docx", "", "YetAnotherPacketParser"),
        ("p.pdf", "", "qbreader's packet-parser"),
        ("p.csv", "clue,solution\na,b", "no header row with the columns question, answer"),
        ("p.csv", "question,answer,answer\na,b,c", "`answer` is there twice"),
        ("p.csv", "qid,question,answer_line,guess\n1,a,b,c", "holds guesses"),
        ("p.csv", "question,answer,part1,answer1\na,b,c,d", "holds a tossup and a bonus"),
        (
            "p.json",
            [TOSSUP | {"audio_id": "1.wav", "choices": []}],
            "an item of an audio benchmark",
        ),
        ("p.xls", "text", "is not a workbook"),
        ("p.json", {"bonuses": [BONUS | {"answers": ["x"]}]}, "p-b-1 has 2 parts and 1 answers"),
        ("p.json", {"bonuses": [{}]}, "line 3: bonus p-b-1 has no parts"),
        ("p.json", {"tossups": [TOSSUP, {"question": "a"}]}, "line 8: tossup p-t-2 has no `ans"),
        ("p.json", json.dumps(PACKET)[:-1], "is the file cut off?"),
        ("p.json", {"tossups": []}, "p.json: holds no questions"),
        (
            "p.xlsx",
            {"Q": [["question", "answer"], [], ["Half?", datetime.date(2026, 1, 2)]]},
            "line 3: the answer is the date or time '2026-01-02'",
        ),
    ],
)
def test_a_file_that_cannot_be_read_gets_its_cause(save, name, content, cause):
    assert cause in refusal(save(name, content))


def test_a_data_frames_timestamps_do_not_matter(save):
    clean = only(path := save("p.parquet", [TOSSUP]))
    stamps = pa.array([1_700_000_000_123_456_789], pa.timestamp("ns"))
    parquet.write_table(parquet.read_table(path).append_column("updatedAt", stamps), path)
    assert only(path) == clean


def test_parquet_names_its_extra_and_its_damage(save, monkeypatch):
    path = save("p.csv", "question,answer").rename(save("p.parquet", [TOSSUP]))
    assert "is not a Parquet file" in refusal(path)
    monkeypatch.setitem(extras.MODULES, "parquet", ("absent_module",))
    with pytest.raises(extras.MissingExtraError, match=r"\[parquet\]"):
        quizbowl.read_questions(path)


@pytest.mark.parametrize("content", ["", "[]"])
def test_an_empty_file_of_a_packet_is_named(save, content):
    packet = save("p/bonus.json", [BONUS]).parent
    save("p/tossup.json", content)
    assert refusal(packet).endswith("tossup.json: holds no questions")
    save("p/tossup.json", [TOSSUP]), save("p/bonus.json", content)
    assert read(packet).warnings[0].endswith("bonus.json: holds no questions")


def test_a_blank_table_of_bonuses_is_a_packet_with_none(save):
    packet = save("p/tossups.csv", "question,answer\nWho?,owl").parent
    save("p/bonuses.csv", "\n")
    assert read(packet).warnings[0].endswith("bonuses.csv: holds no questions")


def test_ids_do_not_depend_on_the_way_to_a_file(save, tmp_path, monkeypatch):
    path = save("set/1.json", PACKET)
    (tmp_path / "link").symlink_to(path.parent)
    (tmp_path / "1.json.gz").write_bytes(gzip.compress(path.read_bytes()))
    zipped = shutil.make_archive(tmp_path / "all", "zip", tmp_path, "set")
    monkeypatch.chdir(path.parent)
    for ways in (["1.json", path, "../link"], ["."], ["../1.json.gz"], [zipped, "../all.zip"]):
        assert list(read(*ways).tossups) == ["1-t-1"]


def test_files_with_one_name_are_told_apart_by_their_folders(save, tmp_path):
    first, second = save("sets/2022/1.json", PACKET), save("sets/2023/1.json", PACKET)
    zipped = shutil.make_archive(tmp_path / "all", "zip", tmp_path / "sets")
    for ways in ([second, first], [tmp_path / "sets"], [zipped]):
        assert sorted(read(*ways).tossups) == ["2022/1-t-1", "2023/1-t-1"]


def test_a_folder_gives_every_question_file_and_names_the_tables_that_are_not(save, tmp_path):
    save("a.json", PACKET), save("a.csv", SHEET), save("b.xlsx", {"Q": SHEET})
    save("~$b.csv", "lock"), save("a.docx", ""), save("teams.csv", "team\nOwls")
    questions = read(tmp_path)
    assert list(questions.tossups) == ["a-t-1", "b-t-1"]
    assert ["teams.csv" in w and w.endswith("passed over") for w in questions.warnings] == [True]


def test_a_data_sets_description_of_itself_is_no_question_file(save, tmp_path):
    save("dataset_infos.json", {"default": {}}), save("data/train-0.parquet", [TOSSUP])
    assert only(tmp_path).text == ASKED


@pytest.mark.parametrize(
    "cell", ['"Ode to Joy" is his.', '"""Ode to Joy"" is his."', '"\n""Ode to Joy"" is\nhis."']
)
def test_a_tsv_may_quote_its_cells_or_not(save, cell):
    tossup = only(save("p.tsv", f"Questions\tAnswers\n{cell}\tBeethoven\n"))
    assert (tossup.text, tossup.answer.line) == ('"Ode to Joy" is his.', "Beethoven")


def test_a_misnamed_packet_among_others_is_named(save, tmp_path):
    save("1/tossup.json", [TOSSUP]), save("responses/a.buzz.csv", "guess\nowl")
    misnamed = save("2/tosups.json", [TOSSUP])
    assert [w.partition(",")[0] for w in read(tmp_path).warnings] == [f"{misnamed}: is passed over"]
    assert read(tmp_path, misnamed).warnings == ()


def test_a_zip_of_packets_keeps_their_pictures_and_names_its_faulty_files(save, tmp_path):
    shutil.copytree(samples.PACKET, tmp_path / "key/packets/001")
    save("key/adjudications.csv", "qid,guess"), save("key/__MACOSX/tossup.json", "junk")
    questions = read(shutil.make_archive(tmp_path / "key", "zip", tmp_path / "key"))
    pictures = [t.picture for each in questions.tossups.values() for t in each.tokens if t.picture]
    assert pictures
    assert all(picture.is_file() for picture in pictures)
    assert questions.bonuses.keys() == read(samples.PACKET).bonuses.keys()
    save("key/packets/002/tossup.jsonl", '{"answer": "x"}\nbroken')
    zipped = shutil.make_archive(tmp_path / "key", "zip", tmp_path / "key")
    lines = sorted(line.partition(": ")[0] for line in refusal(zipped).splitlines())
    assert lines == [f"{zipped}/packets/002/tossup.jsonl, line {n}" for n in (1, 2)]


@pytest.mark.parametrize(
    ("name", "counts"),
    [("qbreader-packet", (20, 20, 60)), ("modaq-packet", (2, 2, 6)), ("qanta-dataset", (30, 0, 0))],
)
def test_the_real_files_are_read_whole(data, name, counts):
    questions = read(data / "formats" / f"{name}.json")
    parts = sum(len(bonus.parts) for bonus in questions.bonuses.values())
    assert (len(questions.tossups), len(questions.bonuses), parts) == counts
