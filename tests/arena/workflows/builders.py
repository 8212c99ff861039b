"""Small workflows, and replies of a model that plays them."""

import json

from tests.judge.servers import says


def step(id="A", inputs=("question_text",), outputs=("answer", "confidence:float"), **more):
    """An input is a variable, and an output is `name` or `name:type`. Either may be a dict."""
    return {
        "id": id,
        "provider": "Lab",
        "model": "small",
        "temperature": 0.1,
        "system_prompt": f"You are step {id}.",
        "input_fields": [
            {"name": each.rpartition(".")[2], "variable": each} if isinstance(each, str) else each
            for each in inputs
        ],
        "output_fields": [
            dict(zip(("name", "type"), each.split(":"), strict=False))
            if isinstance(each, str)
            else each
            for each in outputs
        ],
        **more,
    }


def workflow(*steps, last="A", **more):
    outputs = {"answer": f"{last}.answer", "confidence": f"{last}.confidence"}
    return {"steps": list(steps or [step()]), "outputs": outputs, **more}


def write(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, indent=1))
    return path


def answers(answer="Paris", confidence=0.9, logprobs=None, **more):
    reply = says(json.dumps({"answer": answer, "confidence": confidence, **more}))
    if logprobs is not None:
        tokens = [{"token": "x", "logprob": each} for each in logprobs]
        reply.body["choices"][0]["logprobs"] = {"content": tokens}
    return reply
