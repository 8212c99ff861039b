import pytest

from podium.listeners.single.replies import split_reply


@pytest.mark.parametrize(
    ("reply", "thinking", "answer"),
    [
        ("<think>It barks.</think>\n<answer>A dog</answer>", "It barks.", "A dog"),
        ("<THINK>It barks.</THINK><RESPONSE> (B) </RESPONSE>", "It barks.", "(B)"),
        ("It barks.\n\nTwice.</think>\n\nA dog", "It barks.\n\nTwice.", "A dog"),
        ("<think>It barks. <answer>A dog</answer></think>", "It barks.", "A dog"),
        ("<think>It barks.</think><answer>A dog", "It barks.", "A dog"),
        ("<answer>x < 3</answer> It barks.", "It barks.", "x < 3"),
        ("<think>Answer: cat? No.</think>A dog", "Answer: cat? No.", "A dog"),
        ("It barks.\nAnswer: A dog", "It barks.", "A dog"),
        ("It barks. The final answer is: A dog.", "It barks.", "A dog."),
        ("It barks.\n**Final Answer:**\nA dog", "It barks.", "A dog"),
        ("Answer: A cat\nNo, it barks.\nAnswer: A dog", "Answer: A cat\nNo, it barks.", "A dog"),
        ("狗在叫。\n答案：狗", "狗在叫。", "狗"),
        ("<answer>a  **DOGG**</answer>", "", "a  **DOGG**"),
    ],
)
def test_a_reply_is_split_and_no_word_is_changed(reply, thinking, answer):
    assert split_reply(reply) == (thinking, answer)


@pytest.mark.parametrize(
    "reply",
    ["", "A dog", "I cannot answer: no audio.", "<think>It bar", "<think>Hm.</think>", "<answer>"],
)
def test_a_reply_that_marks_no_answer_is_not_split(reply):
    assert split_reply(reply) is None


@pytest.mark.parametrize("loop", ["<answer>", "<", "*", ". ", "\n", "# ", "Answer:" + " " * 999])
def test_a_model_stuck_in_a_loop_does_not_hang_the_run(loop):
    assert split_reply(loop * (200_000 // len(loop)) + "<answer>Dog</answer>")[1] == "Dog"
    split_reply(loop * (200_000 // len(loop)))
