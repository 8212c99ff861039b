# A tossup workflow. At each decision point its steps run, and then the buzzer decides.
inputs: [question_text, question_images]

steps:
  - id: guess
    provider: OpenAI    # The organiser serves this model as OpenAI/gpt-4o-mini.
    model: gpt-4o-mini
    temperature: 0
    system_prompt: |
      You are playing quiz bowl, and have heard the start of a tossup. Its clues get easier as it
      goes on. Name the one thing that it asks for, in as few words as will identify it. Then
      estimate the chance that you are right. You get only one try, so do not overstate it.
    input_fields:
      - {name: question, variable: question_text}
      - {name: pictures, variable: question_images}
    output_fields:
      - {name: answer, description: "One answer, in a few words"}
      - {name: confidence, type: float, description: "The chance that it is right, from 0 to 1"}

outputs:
  answer: guess.answer
  confidence: guess.confidence

buzzer:
  confidence_threshold: 0.8    # `podium quizbowl tune` finds the best value.
