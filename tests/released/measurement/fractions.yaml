# Adding two fractions, after the ETS report on item modeling for the GRE quantitative test.
# The broad model allows any two proper fractions. The narrow one makes its instances more alike.
format: 1
id: fraction-sums
title: Adding fractions
models:
  - id: broad
    topic: hiking
    situation: put-together
    stem: >-
      {person} walks {n1}/{d1} miles. Then {person.they} walks {n2}/{d2} miles.
      How many miles does {person.they} walk in all?
    variables: &variables
      n1: {type: whole, min: 1, max: 9, role: incidental}
      d1: {type: whole, min: 2, max: 10, role: radical}
      n2: {type: whole, min: 1, max: 9, role: incidental}
      d2: {type: whole, min: 2, max: 10, role: radical}
      person: {type: person, role: incidental}
    constraints:
      - n1 < d1
      - n2 < d2
    key: n1/d1 + n2/d2
    vary: [regrouping, denominators]
    distractors:
      - misconception: adds-tops-and-bottoms
        value: (n1 + n2) / (d1 + d2)
    provenance:
      source: ETS report on item modeling, with a model-written story

  - id: narrow
    topic: baking
    standard: 5.NF.A.2
    situation: add-to
    stem: >-
      {person} has {n1}/{d1} cups of flour. {person.they} adds {n2}/{d2} cups of flour.
      How many cups of flour does {person.they} have now?
    variables: *variables
    constraints:
      - n1 < d1
      - n2 < d2
      - gcd(n1, d1) == 1  # both fractions are in lowest terms
      - gcd(n2, d2) == 1
      - d1 != d2
    key: n1/d1 + n2/d2
    vary: [regrouping]
    distractors:
      - misconception: adds-tops-and-bottoms
        value: (n1 + n2) / (d1 + d2)
        feedback: The parts are different sizes. Rename both fractions with the denominator {lcm(d1, d2)}, then add.
    solution:
      - "{n1}/{d1} = {n1 * lcm(d1, d2) / d1}/{lcm(d1, d2)} and {n2}/{d2} = {n2 * lcm(d1, d2) / d2}/{lcm(d1, d2)}"
      - "{n1 * lcm(d1, d2) / d1}/{lcm(d1, d2)} + {n2 * lcm(d1, d2) / d2}/{lcm(d1, d2)} = {key} cups"
    provenance:
      source: ETS report on item modeling, with a model-written story
