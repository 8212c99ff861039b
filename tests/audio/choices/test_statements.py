"""Predictions as audio models write them: with reasons, second thoughts, markup and refusals."""

import pytest

from podium.audio import pick_choice

BAND = ["Harp", "Banjo", "Oboe", "Organ"]


def picked(prediction, choices=BAND):
    return pick_choice(prediction, choices).choice


@pytest.mark.parametrize(
    "prediction",
    [
        "The answer is C because a harp would ring for longer.",
        "The answer is oboe, not banjo.",
        "The answer is (C) Oboe, although (D) Organ is close.",
        "The answer is C, and a harp would be plucked.",
        "The answer is C, A is wrong.",
        "Answer: C. Harp, banjo and organ do not fit.",
        "Answer: C. An organ sustains for longer.",
        "Answer: C. Nothing is plucked.",
        "Answer: C\nExplanation: A and B are plucked, and D has no breath.",
        "The answer is C. Hope this helps!",
        "The answer is C. The answer is not A.",
        "The answer is C. If it were plucked, the answer would be A.",
        "The answer is C. A tempting answer is D.",
        "The answer is C. The wrong answers are A, B and D.",
        "The answer is Oboe. At first I thought it was an organ.",
        "The answer is C. This answer is based on the reedy tone, unlike a harp.",
        "**Answer: C. Oboe**\n\nWhy not the others:\n- A. Harp\n- B. Banjo\n- D. Organ",
        "Correct option: C\n\nA. Harp: no plucking\nB. Banjo: no twang\nD. Organ: too small",
        "C. Oboe\n\nA harp or a banjo is plucked, and an organ is louder.",
        "(C) Oboe. The organ comes close.",
        "C\n\nOption A is plucked, and so is option B.",
        "C\n\nOption D is far louder.",
        "The answer is C. Some might choose D.",
        "Oboe. A harp has strings.",
        "It is an oboe, not an organ.",
        "An oboe, not an organ",
        "The instrument is an oboe. A harp would be plucked.",
        "I choose C over D.",
        "The answer is C. I would pick organ only if it were louder.",
        "The answer is C. Choosing D would be a mistake.",
        "The answer is C. Therefore, option A is wrong.",
        "The sound comes from C) Oboe, since harp and banjo are plucked.",
        pytest.param("The answer is C. " + "The harp and the organ. " * 5_000, id="a loop"),
        "Option C is correct, while options A and B are plucked.",
        "{'answer': 'C', 'why': 'It is no organ'}",
        '```json\n{"reasoning": "Harp? Organ?", "final_answer": "Oboe", "confidence": 0.9}\n```',
        '{"choice": "C", "rejected": ["A", "B"]}',
        "<answer>C</answer> The harp and the banjo are plucked.",
        "Answer: The instrument that plays is an oboe. A harp has strings.",
    ],
)
def test_a_stated_answer_stands_whatever_is_mentioned_after_it(prediction):
    assert picked(prediction) == "Oboe"


@pytest.mark.parametrize(
    "prediction",
    [
        "A. Harp: plucked.\nB. Banjo: twangy.\nC. Oboe: reedy.\nD. Organ: loud.\n\nAnswer: C",
        "A. Harp\nB. Banjo\nC. Oboe\nD. Organ\n\nC",
        "Options: (A) Harp (B) Banjo (C) Oboe (D) Organ\nThe correct option is (C).",
        "1. Harp is plucked.\n2. Organ is loud.\n\n### Final Answer\n\n**C. Oboe**",
        "Between the oboe and the organ, I would go with the oboe.",
        "Between C and D, I'd pick C.",
        "A harp rings and an organ drones. So the best choice is Oboe.",
        "A harp rings and an organ drones. The most likely answer is therefore option C.",
        "A harp rings and an organ drones, so it must be an oboe.",
        "A harp rings and an organ drones. Therefore, C.",
        "A harp rings and an organ drones, making oboe the correct answer.",
        "A harp rings and an organ drones. Oboe is the best match.",
        "A harp rings and an organ drones. That leaves C.",
        "A harp rings and an organ drones. The instrument is:\n\nC. Oboe",
        "A harp rings and an organ drones.\nOboe",
        "The option that best describes the sound is C) Oboe, as an organ is louder.",
        'The answer to the question "Is it a harp, or what\'s playing?" is "Oboe".',
        "The answer to the question of what is playing, harp or oboe, is C.",
        "The answer is not A but C.",
        "A is wrong and the answer is C.",
        "Take each answer:\nA. Harp: plucked\nB. Banjo: twangy\nC. Oboe: reedy\nSo it is C.",
        "Select the answer: (A) Harp (B) Banjo (C) Oboe (D) Organ\nC",
        "It is not a harp; it is an oboe.",
        "A) Harp - incorrect\nB) Banjo - incorrect\nC) Oboe - correct\nD) Organ - incorrect",
        "<THINK>Harp, or banjo?</THINK>\n<RESPONSE>It is played on an oboe.</RESPONSE>",
        "<REASONING>A harp rings.</REASONING><CONCLUSION>Oboe</CONCLUSION>",
        "Antwort:\n\nAntwort: C",
        "Answer:\n\nAnswer: C",
        "Among harp, banjo, oboe and organ, the one heard is the oboe.",
        "Of the options given (Harp, Banjo, Oboe, Organ), Oboe is the most appropriate.",
        "Between A and C, C is more likely.",
        "While a banjo is possible, the oboe is the better fit.",
        "It could be a harp, but it's most likely an oboe.",
    ],
)
def test_an_answer_may_be_stated_after_the_other_choices(prediction):
    assert picked(prediction) == "Oboe"


@pytest.mark.parametrize(
    "prediction",
    [
        "The answer is A. Wait, that is a reed. The answer is C.",
        "Answer: A. Actually, it's C.",
        "The answer is harp. No, wait, it is an oboe.",
        "I choose B. On second thought, C.",
        "My first guess was A, but my final answer is C.",
        "Initial answer: Harp\nRevised answer: Oboe",
        "Answer: A\nCorrection: C",
        "Answer: D. I am changing my answer to C.",
        "Answer: A\nThe tone is reedy, though.\nC. Oboe",
        "<answer>A</answer> No, there is a reed. <answer>C</answer>",
        "<answer>A</answer>\n<answer>C</answer>",
        "\\boxed{A}\nOn reflection the answer is C.",
        "The answer is A or B. Listening again, the answer is C.",
        "答案是A。不对，应该是C。",
        "The answer is B. However, on listening once more I realize it is C.",
        "~~A~~ C",
    ],
)
def test_the_last_statement_decides(prediction):
    assert picked(prediction) == "Oboe"


@pytest.mark.parametrize(
    "prediction",
    [
        *("The answer is C or maybe D.", "The answer is C. Or D.", "The answer is either C or D."),
        *("Answer: C, D", "Answer: C/D", "Answer: Oboe and organ", "Answer: C (or D)"),
        *("Both C and D are correct.", "The answer is C or the answer is D.", "答案是C或D"),
        *("\\boxed{C, D}", "\\boxed{C} and \\boxed{D}", '{"answer": ["C", "D"]}', "选C和D"),
        *("Answer:\nC. Oboe\nD. Organ", "A. Harp B. Banjo C. Oboe D. Organ", "Oboe\nOrgan"),
        *("Harp. Banjo. Oboe.", "A. Harp is plucked\nB. Banjo twangs\nC. Oboe", "D\nC"),
        *("It could be an organ. It could be an oboe.", "It is an oboe, or it is an organ."),
        *("Maybe it's an organ. Maybe it's an oboe.", "I hear an organ behind an oboe."),
        *("It is an oboe, but it could be an organ.", "It is an organ. It is an oboe."),
        *("Answer: C. Final answer: none of the above.", "Answer: C\nFinal answer: trombone"),
        *("The answer is C. No, the answer is not C.", "The answer is a trombone, I hear no oboe"),
        *("The answer is a trombone. An oboe is thinner.", "An oboe is reedy. \\boxed{E}"),
        *("I don't think the answer is C.", "The answer cannot be C.", "The answer isn't C."),
        *("Neither C nor D is correct.", "C is not the answer.", "I would not choose C."),
        *("If the answer is C, there must be a reed.", "The incorrect option is C."),
        *("The answer is (C) Organ.", "Answer: Oboe (D)", "\\boxed{\\text{C. Harp}}"),
        *("C is correct. D is also correct.", "别选C", "C不是正确答案"),
        *("答案不是C", "C不正确", "选项C是错误的", "排除C", "我不会选择C"),
        "Between A and C, it is hard to say.",
        "Between the harp and the oboe, either fits.",
    ],
)
def test_a_statement_that_settles_on_no_one_choice_picks_nothing(prediction):
    assert picked(prediction) is None


@pytest.mark.parametrize(
    ("choices", "prediction", "choice"),
    [
        (BAND, "$\\boxed{C}$", "Oboe"),
        (BAND, "Not a harp.\n$$\n\\boxed{\\textbf{(C)}\\ \\text{Oboe}}\n$$", "Oboe"),
        (BAND, "\\[ \\boxed{\\mathbf{C}} \\]", "Oboe"),
        (BAND, "\\\\boxed{\\\\text{C}}", "Oboe"),
        (BAND, "\boxed{\text{C}}", "Oboe"),
        (BAND, "\\boxed{C", "Oboe"),
        (BAND, "\\boxed{c}", "Oboe"),
        (BAND, "\\fbox{Option C}", "Oboe"),
        (BAND, "<|begin_of_box|>C<|end_of_box|>", "Oboe"),
        (BAND, "The final answer is $\\mathrm{C}$. I hope it is correct.", "Oboe"),
        (BAND, "Answer: C. The pitch is \\boxed{440} Hz.", "Oboe"),
        (["2/4", "3/4"], "$\\dfrac{3}{4}$", "3/4"),
        (["2/4", "3/4"], "\\boxed{\\tfrac34}", "3/4"),
        (["20%", "50%"], "\\boxed{50\\%}", "50%"),
        (["28dB", "3dB"], "\\boxed{28\\,\\text{dB}}", "28dB"),
        (["C major", "C# major"], "\\boxed{C^{\\sharp}\\text{ major}}", "C# major"),
        (["$5", "$10"], "Not $5. The answer is $10.", "$10"),
        (["$5", "$10"], "\\boxed{\\$10}", "$10"),
        (["1", "2", "3"], "1 + 2 = \\boxed{3}", "3"),
        (BAND, "boxed{C}", "Oboe"),
        (BAND, r"\boxed{\color{red}{C}}", "Oboe"),
        (["2", "3", "4"], r"The answer is $2 + 2 = 4$.", "4"),
    ],
)
def test_latex_is_read(choices, prediction, choice):
    assert picked(prediction, choices) == choice


@pytest.mark.parametrize(
    "prediction",
    [
        *("The answer would be C", "The answer appears to be (c).", "Answer - C", "Answer C"),
        *("The answer, I think, is C.", "My answer: c", "ANSWER=C", "The answer is: 'C'"),
        *("The answer given by the audio is C", "The correct choice here is option C."),
        *("I'm going with C here.", "The answer is most likely C.", "Based on the audio, C."),
        *("The sound is C.", "The answer is C I think", "It might be C.", "Probably C.", "Sure! C"),
        *("选C", "故选：C。", "正确答案是（C）", "答案应该是 C", "答案为C项", "我认为是C", "答：C"),
        *("我的選擇是C", "正確選項為「C」", "C是正确答案", "应选C，因为A是拨弦乐器。", "C选项"),
        *("A不对，B也不对，答案是C。", "不是A，而是C", "答案是C，不是D。", "答案：C. 双簧管"),
        *("根据音频，最合适的选项是 C。", "**答案**：C", "正解はCです。", "정답은 C입니다"),
    ],
)
def test_a_letter_is_announced_in_many_ways(prediction):
    assert picked(prediction) == "Oboe"


@pytest.mark.parametrize(
    "prediction",
    [
        "I can't determine whether this is an oboe.",
        "I cannot determine whether the answer is C.",
        "As an AI, I do not have the ability to listen. An oboe has a reed.",
        "I can't hear any audio. If you describe the oboe part, I can help.",
        "I'm sorry, but I can't listen to audio, but if you think of an oboe I can describe it.",
        "You ask about an oboe, but no audio was attached.",
        "There is not enough information to say that an oboe plays.",
        "The oboe part cannot be identified from this clip.",
        "I need the file to tell if it is an oboe.",
        "I'm unable to locate the oboe in this clip.",
        "Could you share the oboe recording?",
        "I don't know. The oboe is one of the choices.",
        "Answer: I am unable to identify the oboe.",
        "抱歉，我无法判断这是不是 oboe。",
        "The audio is too noisy to identify an oboe.",
        "I do not have audio capabilities. Oboe sounds are usually reedy.",
        "It seems you forgot to attach the oboe recording.",
        "I lack the ability to hear the oboe clip.",
    ],
)
def test_a_refusal_picks_nothing_though_it_names_a_choice(prediction):
    assert picked(prediction) is None


@pytest.mark.parametrize(
    "prediction",
    [
        "I can't be sure, but it sounds like an oboe to me.",
        "If I had to guess, I'd say C.",
        "I cannot tell, so I am going to choose C.",
        "It is hard to tell. My best guess is C.",
        "I cannot listen to audio, but I'd guess (C).",
        "The student cannot play for long, judging by the oboe.",
        "I can't hear a harp, only an oboe.",
        "Sorry for the wait: the oboe plays.",
        "An oboe plays the tune, though I cannot tell which make.",
        "It's difficult to say; probably an oboe.",
        "我无法完全确定，但答案是C。",
    ],
)
def test_a_guess_in_spite_of_doubt_counts(prediction):
    assert picked(prediction) == "Oboe"


@pytest.mark.parametrize(
    ("choices", "prediction", "choice"),
    [
        (["Left", "Right"], "The right answer is left.", "Left"),
        (["Yes", "No"], "No, he says yes only in jest.", "No"),
        (["Yes", "No"], "She says no twice. The answer is yes.", "Yes"),
        (["Yes", "No"], "Answer: no. Wait, no, it is yes.", "Yes"),
        (["Yes", "No"], "Answer: yes. Wait, no.", "No"),
        (["Cm", "Em"], "The root is B, with a minor third. I hear Em.", "Em"),
        (["1", "2", "3"], "1. A man speaks.\n2. A woman replies.\nSo the answer is 2.", "2"),
        (["是", "否"], "答案是否", "否"),
        (["A dog", "A cat"], "The answer is the cat.", "A cat"),
        (["The first", "The second"], "First, listen to the tempo.", None),
        (["(A) Dog", "(B) Cat"], "cat", "(B) Cat"),
        (["(A) Dog", "(B) Cat"], "The answer is (B) Cat.", "(B) Cat"),
        (["dog_barking", "footsteps"], "I hear a dog barking.", "dog_barking"),
        (["鼓", "笛子"], '{"answer": "\\u7b1b\\u5b50"}', "笛子"),
        (["Male", "Cannot be determined"], "It cannot be determined.", "Cannot be determined"),
        (list("123456789"), "The answer is C because I counted.", "3"),
    ],
)
def test_choices_that_look_like_grammar_are_still_choices(choices, prediction, choice):
    assert picked(prediction, choices) == choice


@pytest.mark.parametrize(
    "prediction",
    [
        "B选项最符合。",
        "A不对，B正确。",
        "答案是 B 无疑",
        "应该是B吧",
        "我觉得B比较合适",
        "我倾向于B",
    ],
)
def test_a_remark_in_chinese_is_not_taken_for_the_letters_text(prediction):
    assert picked(prediction, ["鼓", "笛子"]) == "笛子"
    assert picked("B. 钢琴", ["鼓", "笛子"]) is None
