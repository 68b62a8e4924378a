# An author's own problem and three model-written siblings, for the guide for test developers.
format: 1
id: take-away
models:
  - id: pears
    stem: >-
      {person} has {a} pears. {person.they} sells {b} pears. How many pears are left?
    variables: &variables
      a: {type: whole, min: 32, max: 78}
      b: {type: whole, min: 13, max: 57}
      person: {type: person}
    constraints: &constraints
      - a > b
      - distinct(a, b, key)
    key: a - b
    example: {a: 52, b: 38}
    distractors: &distractors
      - {misconception: smaller-from-larger, value: "smaller_from_larger(a, b)"}
      - {misconception: adds-everything, value: a + b}

  - id: shells
    stem: >-
      {person} finds {a} shells. {person.they} gives away {b} shells. How many shells does {person.they} have left?
    variables: *variables
    constraints: *constraints
    key: a - b
    example: {a: 52, b: 38}
    distractors: *distractors
    provenance: {relation: sibling, of: pears}

  - id: cookies
    stem: >-
      {person} bakes {a} cookies. {person.they} sells {b} of the cookies. How many cookies are left?
    variables: *variables
    constraints: *constraints
    key: a - b
    example: {a: 52, b: 38}
    distractors: *distractors
    provenance: {relation: sibling, of: pears}

  - id: figs
    stem: >-
      {person} has {a} figs. {person.they} eats some figs and has {b} figs left. How many figs did {person.they} eat?
    variables: *variables
    constraints: *constraints
    key: a - b
    example: {a: 52, b: 38}
    distractors: *distractors
    provenance: {relation: sibling, of: pears}
