# Two steps, with a word list, a person, and a radical to sample across.
format: 1
id: dig-site
title: At the dig site
models:
  - id: crates
    topic: dinosaurs
    standard: 4.OA.A.3
    situation: equal-groups
    stem: >-
      At the dig site, {person} has {a} crates of {thing}. There are {b} {thing} in each crate.
      Then {person.they} gives away {c} {thing}. How many {thing} does {person.they} have left?
    variables:
      a: {type: whole, min: 12, max: 30, role: incidental}
      b: {type: whole, min: 4, max: 9, role: radical}
      c: {type: whole, min: 21, max: 69, role: incidental}
      thing: {type: word, values: [dinosaur bones, fossils, dinosaur teeth], role: incidental}
      person: {type: person, role: incidental}
    constraints:
      - a * b > c
      - distinct(a, b, c, key)  # or a wrong method could reach the key
    key: a * b - c
    example: {a: 14, b: 6, c: 47}
    distractors:
      - misconception: stops-after-one-step
        value: a * b
        feedback: That is how many {thing} {person} has before giving {c} away.
      - misconception: borrows-without-reducing
        value: borrow_without_reducing(a * b, c)
    solution:
      - "{a} × {b} = {a * b} {thing}"
      - "{a * b} − {c} = {key} {thing}"
    provenance:
      source: a model-written story
