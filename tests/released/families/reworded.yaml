# A family of item models. Edit it freely, then run `mwpgen family check` on it. Keep the ids.
format: 1
id: pears-ea649
models:
  - id: pears-faebd
    situation: put-together
    stem: >-
      {person} picks {a} {thing} on Monday and {b} more on Tuesday. How many {thing} does
      {person.they} pick in all?
    variables:
      a: {type: whole, min: 10, max: 23, role: incidental}
      b: {type: whole, min: 2, max: 9, role: incidental}
      thing: {type: word, values: [pears], role: incidental}
      person: {type: person, role: incidental}
    key: a + b
    example: {a: 14, b: 6}
    distractors:
      - misconception: counts-the-start
        value: key - 1
      - misconception: wrong-operation
        value: abs(a - b)
      - misconception: repeats-a-given
        value: a
    solution:
      - "{a} + {b} = {key} {thing}"
    provenance:
      source: the author's problem
      story: Ana picks 14 pears on Monday and 6 more on Tuesday. How many pears does she pick in all?

  - id: market-94b12
    topic: market
    situation: put-together
    stem: >-
      At the market, there are {a} adult {thing} and {b} young {thing}. How many {thing} are
      there altogether?
    variables:
      a: {type: whole, min: 10, max: 99, role: incidental}
      b: {type: whole, min: 4, max: 9, role: incidental}
      thing: {type: word, values: [shoppers], role: incidental}
    key: a + b
    example: {a: 14, b: 6}
    distractors:
      - misconception: counts-the-start
        value: key - 1
      - misconception: wrong-operation
        value: abs(a - b)
      - misconception: repeats-a-given
        value: a
    solution:
      - "{a} + {b} = {key} {thing}"
    provenance:
      source: generated
      writer: gpt2+9bfb534c
      seed: '945472'
      story: At the market, there are 14 adult shoppers and 6 young shoppers. How many shoppers are there altogether?
      relation: sibling
      of: pears-faebd

  - id: guitar-183f6
    topic: guitar
    situation: put-together
    stem: >-
      {person} bought {a} thick guitar {thing} and {b} thin guitar {thing}. How many {thing}
      did {person.they} buy altogether?
    variables:
      a: {type: whole, min: 10, max: 60, role: incidental}
      b: {type: whole, min: 3, max: 9, role: incidental}
      thing: {type: word, values: [picks], role: incidental}
      person: {type: person, role: incidental}
    key: a + b
    example: {a: 14, b: 6}
    distractors:
      - misconception: counts-the-start
        value: key - 1
      - misconception: wrong-operation
        value: abs(a - b)
      - misconception: repeats-a-given
        value: a
    solution:
      - "{a} + {b} = {key} {thing}"
    provenance:
      source: generated
      writer: gpt2+9bfb534c
      seed: '945472'
      story: Layla bought 14 thick guitar picks and 6 thin guitar picks. How many picks did she buy altogether?
      relation: sibling
      of: pears-faebd
