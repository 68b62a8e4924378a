# Three model-written siblings for x = a * b - c, for the guide for test developers.
format: 1
id: coupons
models:
  - id: hay
    topic: farm
    stem: >-
      {person} buys {a} hay bales at the farm store. Each bale costs ${b}. {person.they} has a
      coupon that takes ${c} off the total. How much does {person.they} pay?
    variables: &variables
      a: {type: whole, min: 3, max: 9}
      b: {type: whole, min: 4, max: 9}
      c: {type: whole, min: 2, max: 9}
      person: {type: person}
    constraints:
      - distinct(a, b, c, key)
    key: a * b - c
    distractors: &distractors
      - {misconception: stops-after-one-step, value: a * b}
      - {misconception: adds-everything, value: a + b + c}

  - id: charts
    topic: space
    stem: >-
      {person} buys {a} star charts at the planetarium. Each chart costs ${b}. {person.they}
      has a coupon that takes ${c} off the total. How much does {person.they} pay?
    variables: *variables
    constraints:
      - distinct(a, b, c, key)
    key: a * b - c
    distractors: *distractors

  - id: kites
    topic: beach
    stem: >-
      {person} buys {a} kites at the beach shop. Each kite costs ${b}. {person.they} has a
      coupon that takes ${c} off the total. How much does {person.they} pay?
    variables: *variables
    constraints:
      - distinct(a, b, c, key)
    key: a * b - c
    distractors: *distractors
