# A family of item models. Edit it freely, then run `mwpgen family check` on it. Keep the ids.
format: 1
id: unit
title: Unit 4
models:
  - id: tennis-7a64b
    topic: tennis
    standard: 7.EE.B.4a
    situation: put-together
    stem: >-
      {person} orders some {thing} that cost ${a} each. {person.they} also pays ${b} for
      shipping. The total cost is ${c}. How many {thing} does {person} order?
    variables:
      a: {type: decimal, min: 2, max: 8, step: 0.05, role: incidental}
      b: {type: decimal, min: 2, max: 9.95, step: 0.05, role: incidental}
      c: {type: decimal, min: 10, max: 99.95, step: 0.05, role: incidental}
      thing: {type: word, values: [tennis wristbands], role: incidental}
      person: {type: person, role: incidental}
    constraints:
      - whole(key)
      - key != 1
      - key <= 38
      - distinct(a, b, c, key)
    key: (c - b) / a
    equation: a * x + b = c
    example: {a: 7.5, b: 9.35, c: 91.85}
    distractors:
      - misconception: stops-after-one-step
        value: c - b
      - misconception: adds-everything
        value: a + b + c
      - misconception: wrong-operation
        value: (c - b) * a
      - misconception: repeats-a-given
        value: c
    solution:
      - "${c} − ${b} = ${c - b}"
      - "${c - b} ÷ ${a} = {key} {thing}"
    provenance:
      source: generated
      writer: gpt2+9bfb534c
      seed: '3'
      story: Simon orders some tennis wristbands that cost $7.50 each. He also pays $9.35 for shipping. The total cost is $91.85. How many tennis wristbands does Simon order?

  - id: bats-36f09
    topic: bats
    standard: 5.NF.A.2
    situation: add-to
    stem: >-
      After growing {a} inches, a fruit bat pup is {b} inches long. How long was it before?
    variables:
      a: {type: fraction, min: 1, max: 6, denominators: [2, 3, 4, 5, 6, 8, 10, 12], role: incidental}
      b: {type: fraction, min: 4, max: 9, denominators: [2, 3, 4, 5, 6, 8, 10, 12], role: incidental}
    constraints:
      - b > a
      - not whole(key)
      - distinct(a, b, key)
    key: b - a
    example: {a: 3 1/6, b: 6 1/10}
    distractors:
      - misconception: adds-tops-and-bottoms
        value: floor(b) - floor(a) + abs((b mod 1 * denominator(b) - a mod 1 * denominator(a)) / (denominator(b) - denominator(a)))
      - misconception: keeps-one-denominator
        value: floor(b) - floor(a) + abs((b mod 1 * denominator(b) - a mod 1 * denominator(a)) / max(denominator(b), denominator(a)))
      - misconception: adds-everything
        value: a + b
      - misconception: repeats-a-given
        value: b
    solution:
      - "{b} − {a} = {key} inches"
    provenance:
      source: generated
      writer: gpt2+9bfb534c
      seed: '4'
      story: After growing 3 1/6 inches, a fruit bat pup is 6 1/10 inches long. How long was it before?

  - id: gymnastics-ee608
    topic: gymnastics
    standard: 4.OA.A.3
    situation: remainder
    stem: >-
      {person} can practice {a} handstands at each gymnastics class. What is the least number
      of classes that {person.they} needs to practice {b} handstands?
    variables:
      a: {type: whole, min: 2, max: 9, role: incidental}
      b: {type: whole, min: 100, max: 240, role: incidental}
      person: {type: person, role: incidental}
    constraints:
      - b / a != key
      - key <= 38
    key: ceil(b / a)
    example: {a: 8, b: 187}
    distractors:
      - misconception: ignores-the-remainder
        value: floor(b / a)
      - misconception: gives-the-remainder
        value: b mod a
      - misconception: adds-everything
        value: a + b
      - misconception: repeats-a-given
        value: b
    solution:
      - "{b} ÷ {a} = {floor(b / a)} remainder {b mod a}, so round up to {key} classes"
    provenance:
      source: generated
      writer: gpt2+9bfb534c
      seed: '4'
      story: Rohan can practice 8 handstands at each gymnastics class. What is the least number of classes that he needs to practice 187 handstands?

  - id: squirrels-713ab
    topic: squirrels
    standard: 7.RP.A.3
    situation: tax
    stem: >-
      At the nature shop, {person} bought toy squirrels that cost ${a} in all before tax. The
      sales tax was {b}%. How much did {person.they} pay with tax?
    variables:
      a: {type: whole, min: 10, max: 99, role: incidental}
      b: {type: whole, values: [4, 5, 6, 7, 8], role: incidental}
      person: {type: person, pronouns: [she, he], role: incidental}
    key: a + b% * a
    equation: x = a * (1 + b%)
    example: {a: 70, b: 5}
    distractors:
      - misconception: stops-after-one-step
        value: b% * a
      - misconception: percent-as-amount
        value: a + b
      - misconception: wrong-operation
        value: abs(a - b% * a)
      - misconception: repeats-a-given
        value: a
    solution:
      - "{b}% × ${a} = ${b / 100 * a}"
      - "${a} + ${b / 100 * a} = ${key}"
    provenance:
      source: generated
      writer: gpt2+9bfb534c
      seed: '3'
      story: At the nature shop, Ava bought toy squirrels that cost $70 in all before tax. The sales tax was 5%. How much did she pay with tax?
