"""Reading workflows, and refusing bad ones before anything is played."""

import json
import shutil

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from podium import InputError
from podium.arena import ServedModel, inspect_artifact
from podium.arena.workflows.workflow import parse_workflow
from tests.arena.workflows.builders import step, workflow, write

MODEL = ServedModel(url="http://127.0.0.1:8000/v1", size=1_000_000)
OFFERED = {"Lab/small": MODEL, "Lab/large": MODEL.model_copy(update={"size": 20_000_000})}
BONUS = workflow(step(inputs=["leadin", "part"], model="large"))


def inspected(path):
    return inspect_artifact(path, served_models=OFFERED)


def only(path):
    [found] = inspected(path).workflow.workflows
    return found.kind, found.steps, found.outputs, found.buzzer


def test_json_and_yaml_wrapped_or_bare_are_the_same_workflow(tmp_path):
    bare = workflow(buzzer={"confidence_threshold": 0.75, "prob_threshold": 1e-05})
    wrapped = {"competition_type": "tossup", "code": None, "workflow": bare}
    (tmp_path / "bare.YML").write_text(yaml.dump(bare), encoding="utf-8-sig", newline="\r\n")
    expected = only(write(tmp_path / "wrapped.json", wrapped))
    assert only(tmp_path / "bare.YML") == only(write(tmp_path / "bare.json", bare)) == expected


def test_what_the_organisers_editor_saves_is_read_as_the_tidy_form(tmp_path):
    untidy = step(name="Agent", call_type="llm", provider="Lab ")
    untidy["input_fields"] = [
        {"name": "question_text", "variable": "question_text", "func": None},
        {"name": "", "description": "", "variable": None},
    ]
    untidy["output_fields"] = [
        {"name": "answer", "type": None, "func": ""},
        {"name": "", "type": "str", "description": ""},
        {"name": "confidence", "type": "float"},
    ]
    outputs = {
        "answer": "A.answer",
        "confidence": "A.confidence",
        "why": None,
        "explanation": "B.x",
    }
    buzzer = {"method": "and", "confidence_threshold": None, "prob_threshold": None}
    document = {"steps": {"A": untidy}, "outputs": outputs, "buzzer": buzzer}
    tidy = only(write(tmp_path / "tidy.json", workflow()))
    assert only(write(tmp_path / "untidy.json", document)) == tidy


def test_yaml_does_not_turn_names_into_numbers_or_booleans(tmp_path):
    text = yaml.dump(workflow(step("ID", model="MODEL"), last="no"))
    (tmp_path / "w.yaml").write_text(text.replace("ID", "no").replace("MODEL", "4.10"))
    artifact = inspect_artifact(tmp_path / "w.yaml", served_models={"lab/4.10": MODEL})
    assert artifact.workflow.workflows[0].steps[0].id == "no"
    assert list(artifact.served_models) == ["lab/4.10"]


def test_two_workflows_are_one_entry_whose_models_count_once(tmp_path):
    two_steps = workflow(step(), step("B", model="large"), step("C"))
    files = [write(tmp_path / "e" / "t.json", two_steps), write(tmp_path / "e" / "b.json", BONUS)]
    write(tmp_path / "e" / "notes.json", {"about": "no workflow"})
    archive = shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "e")
    own = sum(file.stat().st_size + len(file.name) for file in files)
    folder, zipped = inspected(tmp_path / "e"), inspected(archive)
    assert folder.kinds == zipped.kinds == {"tossup", "bonus"}
    assert folder.size_bytes == zipped.size_bytes == own + 21_000_000
    assert folder.workflow.sha256 == zipped.workflow.sha256
    assert inspected(files[1]).kinds == {"bonus"}
    assert inspected(files[1]).size_bytes == files[1].stat().st_size + 20_000_000


def test_a_folder_is_refused_for_a_broken_half_or_two_of_one_task(tmp_path):
    write(tmp_path / "a.json", workflow())
    write(tmp_path / "b.json", workflow())
    (tmp_path / "c.json").write_text(json.dumps(BONUS, indent=1)[:-5])
    with pytest.raises(InputError) as refused:
        inspected(tmp_path)
    assert "b.json: is a tossup workflow, as is a.json" in str(refused.value)
    assert "c.json, line" in str(refused.value)


@pytest.mark.parametrize(
    ("document", "meant"),
    [
        (workflow(buzzer={"confidence_treshold": 0.9}), "`buzzer`.*`confidence_threshold`"),
        (workflow(buzzer={"Prob-Threshold": 0.9}), "`buzzer`.*`prob_threshold`"),
        (workflow(step(outputs=[{"name": "answer", "Type": "int"}])), "step 'A'.*`type`"),
    ],
)
def test_a_misspelt_key_is_not_played_as_its_default(tmp_path, document, meant):
    with pytest.raises(InputError, match=meant):
        inspected(write(tmp_path / "w.json", document))


def test_a_list_item_without_its_dash_does_not_replace_the_one_before(tmp_path):
    text = yaml.dump(workflow(step(inputs=["question_text", "question_images"])))
    (tmp_path / "w.yaml").write_text(text.replace("- name: question_im", "  name: question_im"))
    with pytest.raises(InputError, match=r"line \d+.*'name' is given twice"):
        inspected(tmp_path / "w.yaml")


def field(**keys):
    return {"name": "x", "variable": "question_text", **keys}


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (step("B", ["B.answer"]), "cycle: step 'B' needs step 'B'"),
        (step("B", ["A.missing"]), "step 'B': there is no variable 'A.missing'"),
        (step("B", ["answerline"]), "step 'B': there is no variable 'answerline'"),
        (step("B", [field(func="__import__('os').abort")]), "step 'B': `input_fields[0].func`"),
        (step("B", [field(variable="A.confidence", func="upper")]), "step 'B': `upper` does not"),
        (step("B", [field(variable="question_images", func="split")]), "step 'B': `split` does"),
        (step("B", outputs=["x:exit()"]), "step 'B': `output_fields[0].type`"),
        (step("B", outputs=[]), "step 'B': `output_fields`: needs at least one"),
        (step("B", call_type="python_func"), "step 'B': `call_type`"),
        (step("B", model=None), "step 'B': `model` is missing"),
        (step("B", model="huge"), "step 'B' calls the model 'Lab/huge', but the choice is Lab/s"),
        (step("A"), "step 'A': another step has the same `id`"),
        (step(None), "step number 2: `id` is missing"),
    ],
)
def test_a_bad_step_is_named(tmp_path, second, cause):
    with pytest.raises(InputError) as refused:
        inspected(write(tmp_path / "w.json", workflow(step(), second, inputs=["question_text"])))
    assert cause in str(refused.value)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (workflow(step("A", ["B.answer", "part"]), step("B", ["A.answer"])), "form a cycle"),
        (workflow(last="Z"), "`outputs.answer`: there is no variable 'Z.answer'"),
        (workflow() | {"outputs": {"answer": "A.answer"}}, "`confidence` is missing"),
        (workflow(buzzer={"confidence_threshold": 80}), "`buzzer`: `confidence_threshold`"),
        (workflow(step(inputs=["part", "question_text"])), "those of one task"),
        (workflow(*(step(n) for n in range(21))), "1 to 20 steps"),
        ({"submission_type": "hf_pipeline", "workflow": None}, "is not a workflow"),
    ],
)
def test_a_bad_workflow_is_refused(tmp_path, document, cause):
    with pytest.raises(InputError, match=cause):
        inspected(write(tmp_path / "w.json", document))


def test_a_probability_threshold_is_refused_for_a_model_known_to_give_none(tmp_path):
    file = write(tmp_path / "w.json", workflow(buzzer={"prob_threshold": 0.5}))
    offered = {"Lab/small": MODEL.model_copy(update={"logprobs": False})}
    with pytest.raises(InputError, match=r"step 'A' .* gives no log probabilities"):
        inspect_artifact(file, served_models=offered)


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOMB, "aliases expand"),
        ("steps: &loop [*loop]", "aliases expand"),
        ("steps: !!python/object/apply:os.abort []", "line 1: not valid YAML"),
        ("steps: !!bool maybe", "not valid YAML"),
        ("steps: " + "[" * 600, "not valid YAML"),
        ("#" * 1_000_001, "over the limit"),
    ],
    ids=["bomb", "loop", "tag", "bad tag", "deep", "large"],
)
def test_hostile_yaml_is_refused(tmp_path, text, cause):
    (tmp_path / "w.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        inspected(tmp_path / "w.yaml")


def test_an_ordinary_yaml_alias_is_fine(tmp_path):
    first = step()
    text = yaml.dump(workflow(first, first | {"id": "B"}))
    (tmp_path / "w.yaml").write_text(text)
    assert "*id001" in text
    assert len(only(tmp_path / "w.yaml")[1]) == 2


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@given(st.sampled_from([None, "", 0, 1.5, True, "x", [], [None], [[]], {}, {"a": []}, [{}]]))
def test_an_odd_value_anywhere_is_read_or_refused_but_never_a_crash(odd):
    body = workflow(inputs=["question_text"], buzzer={"method": "OR", "prob_threshold": 0.5})
    body["steps"][0]["input_fields"][0]["func"] = "upper"
    document = {"competition_type": "tossup", "workflow": body}
    for holder, key in list(places(document)):
        kept, holder[key] = holder[key], odd
        try:
            assert parse_workflow(document, "w.json").kind == "tossup"
        except InputError as error:
            assert str(error).startswith("w.json: ")  # noqa: PT017 (either outcome is right)
        holder[key] = kept


def test_every_real_workflow_is_read_and_sized(data):
    files = sorted((data / "workflows").glob("*.json"))
    assert len(files) == 11
    for file in files:
        document = json.loads(file.read_bytes())
        names = {f"{each['provider']}/{each['model']}" for each in document["workflow"]["steps"]}
        artifact = inspect_artifact(file, served_models=dict.fromkeys(names, MODEL))
        assert artifact.kinds == {document["competition_type"]}
        assert artifact.size_bytes == file.stat().st_size + len(names) * MODEL.size
