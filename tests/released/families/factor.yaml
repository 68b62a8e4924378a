# A family of item models. Edit it freely, then run `mwpgen family check` on it. Keep the ids.
format: 1
id: monsters-d7f05
title: 5.NBT.B.7
models:
  - id: monsters-d2171
    topic: monsters
    standard: 5.NBT.B.7
    situation: times-compare
    stem: >-
      At the costume shop, a monster plush costs ${a} and a monster mask costs ${b}. How many
      times as much does the plush cost as the mask?
    variables:
      a: {type: decimal, min: 10, max: 25, step: 0.05, role: incidental}
      b: {type: decimal, min: 4, max: 9.95, step: 0.05, role: incidental}
    constraints:
      - whole(key)
      - distinct(a, b, key)
    key: a / b
    example: {a: 11.2, b: 5.6}
    distractors:
      - misconception: times-as-more
        value: a - b
      - misconception: adds-everything
        value: a + b
      - misconception: repeats-a-given
        value: a
    solution:
      - "${a} ÷ ${b} = {key} times as many"
    provenance:
      source: generated
      writer: gpt2+9bfb534c
      seed: '919'
      story: At the costume shop, a monster plush costs $11.20 and a monster mask costs $5.60. How many times as much does the plush cost as the mask?
