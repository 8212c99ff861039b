# A bonus workflow. Its steps run once for each part.
inputs: [leadin, part, leadin_images, part_images]

steps:
  - id: guess
    provider: OpenAI    # The organiser serves this model as OpenAI/gpt-4o-mini.
    model: gpt-4o-mini
    temperature: 0
    system_prompt: |
      You are playing quiz bowl, and have heard a bonus's lead-in and one of its parts. Name the
      one thing that the part asks for, in as few words as will identify it. Estimate the chance
      that you are right, and tell your teammates in one sentence which clue led you there.
    input_fields:
      - {name: leadin, variable: leadin}
      - {name: part, variable: part}
      - {name: leadin_pictures, variable: leadin_images}
      - {name: part_pictures, variable: part_images}
    output_fields:
      - {name: answer, description: "One answer, in a few words"}
      - {name: confidence, type: float, description: "The chance that it is right, from 0 to 1"}
      - {name: explanation, description: "One sentence"}

outputs:
  answer: guess.answer
  confidence: guess.confidence
  explanation: guess.explanation
