import pytest

from podium import audio, quizbowl
from podium.report import write_html
from tests.quizbowl.made import answered, bonus, played, tossup

MARKUP = '</title></svg><img src=x onerror="document.title=1"><b id="injected">{{7*7}}'


@pytest.mark.parametrize("width", [360, 1280])
def test_the_demo_report_stands_alone_at_any_width(podium, browser, tmp_path, width):
    path = tmp_path / "report.html"
    assert podium("demo", "--html", path).status == 0
    page = browser.new_page(viewport={"width": width, "height": 800})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")

    assert requests == [path.as_uri()]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("table.board").count() == 4
    assert page.get_by_role("img", name="Score against size").locator("circle").count() >= 4
    assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [320] * 3
    assert "Kirke is the Greek form" in page.inner_text("#questions")


def test_what_users_wrote_stays_text(browser, jsonl, tmp_path):
    asked = quizbowl.read_questions(jsonl("q.jsonl", [tossup(MARKUP, question=MARKUP), bonus("b")]))
    folder = jsonl("<i>x/tossup.jsonl", [played(MARKUP, (1, MARKUP, True)), answered("b", MARKUP)])
    runs = quizbowl.read_runs(asked, folder.parent)
    item = {"id": 1, "question": MARKUP, "choices": [MARKUP, "b"], "answer": "b"}
    benchmark = audio.read_benchmark(jsonl("b.jsonl", [item | {"modality": MARKUP}]))
    row = {"id": 1, "thinking_prediction": MARKUP, "answer_prediction": MARKUP}
    heard = audio.score(benchmark, [audio.read_submission(jsonl("<i>y.jsonl", [row]), benchmark)])
    path = tmp_path / "report.html"
    scored = quizbowl.score(asked, runs, sizes={"<i>x": 0})
    write_html(path, quizbowl=scored, audio=heard, title=MARKUP)

    page = browser.new_page()
    page.goto(path.as_uri())
    assert page.title() == MARKUP
    assert page.locator("#injected, img, i").count() == 0
    assert page.locator(".said bdi, .chain").all_text_contents() == [MARKUP] * 3


def test_the_report_shows_the_ranks_that_hang_on_the_review(browser, jsonl, tmp_path):
    asked = quizbowl.read_questions(jsonl("q.jsonl", [tossup("t", "Lima [prompt on Peru]")]))
    jsonl("runs/a/tossup.jsonl", [played("t", (40, "Lima", True))])
    jsonl("runs/b/tossup.jsonl", [played("t", (7, "Peru", True))])
    runs, page = quizbowl.read_runs(asked, tmp_path / "runs"), browser.new_page()

    def show(*decided):
        path = tmp_path / "report.html"
        write_html(path, quizbowl=quizbowl.score(asked, runs, adjudications=decided))
        page.goto(path.as_uri())

    show()
    assert page.inner_text("#settled").startswith("The ranks are not settled")
    assert page.locator(".could-be").all_text_contents() == ["could be 1–2"] * 2
    assert "Peru" in page.text_content("#review")
    assert page.locator("#questions .tag").all_text_contents() == ["to review"]
    show(quizbowl.Adjudication("t", 0, "Peru", "reject"))
    assert page.inner_text("#settled").startswith("The ranks are settled")
    assert page.locator(".could-be, #review").count() == 0


def test_a_lone_entry_shows_the_ranks_given_and_its_adjudicated_points(browser, jsonl, tmp_path):
    asked = quizbowl.read_questions(jsonl("q.jsonl", [tossup("t")]))
    runs = quizbowl.read_runs(asked, jsonl("a/tossup.jsonl", [played("t", (7, "x", True))]).parent)
    accepted = quizbowl.Adjudication("t", 0, "x", quizbowl.Verdict.ACCEPT, "")
    scored = quizbowl.score(asked, runs, sizes={"a": 10**9}, adjudications=[accepted])
    write_html(path := tmp_path / "report.html", quizbowl=scored, ranks={"middleweight": 7})

    page = browser.new_page()
    page.goto(path.as_uri())
    assert page.locator(".board .rank").all_inner_texts() == ["–", "7"]
    assert page.locator("td:has(.automatic)").first.inner_text() == "15.00\n0.00 automatic"
