# A graduated rate, after the ETS report on item modeling for the GRE quantitative test.
# The checker cannot read these stories, so `own: true` vouches for them and their instances say "unchecked".
format: 1
id: graduated-rate
title: Graduated rates
models:
  - id: tax
    topic: taxes
    situation: tax
    own: true
    stem: >-
      A state taxes the first ${y} of a person's income at {r}% and the rest at {t}%.
      {person} pays ${w} in tax. What is {person.their} income?
    variables: &variables
      r: {type: whole, min: 1, max: 10, role: incidental}
      t: {type: whole, min: 11, max: 15, role: incidental}
      y: {type: whole, min: 10000, max: 30000, step: 5000, role: incidental}
      w: {type: whole, min: 1000, max: 10000, step: 1000, role: incidental}
      person: {type: person, role: incidental}
    constraints: &constraints
      - r% * y < w
      - whole(key)
    key: y + (w - r% * y) / t%
    equation: r% * y + t% * (x - y) = w
    unit: dollars
    vary: [digits, regrouping]
    # The first lies above the key and the second below it. Together they keep the key from the first and last
    # positions, so only one is shown, unless both are given `always: true`.
    distractors: &distractors
      - misconception: adds-the-first-part
        value: round(y + (w + r% * y) / t%)
        feedback: The ${r% * y} on the first ${y} is part of the ${w}, so take it away.
      - misconception: adds-the-two-amounts
        value: r% * y + w
        feedback: This adds two amounts that the rates gave. The question asks what the rates were applied to.
      - {misconception: filler, value: key + 10000}
      - {misconception: filler, value: key - 10000}
    solution: &solution
      - "{r}% × ${y} = ${r% * y}"
      - "${w} − ${r% * y} = ${w - r% * y}"
      - "${w - r% * y} ÷ {t}% = ${key - y}"
      - "${y} + ${key - y} = ${key}"
    provenance:
      source: ETS report on item modeling, with a model-written story

  - id: commission
    topic: sales
    situation: percent
    own: true
    stem: >-
      {person} earns a commission of {r}% on the first ${y} of {person.their} sales and {t}% on the rest.
      This month {person.they} earns ${w}. What are {person.their} sales this month?
    variables: *variables
    constraints: *constraints
    key: y + (w - r% * y) / t%
    equation: r% * y + t% * (x - y) = w
    unit: dollars
    vary: [digits, regrouping]
    distractors: *distractors
    solution: *solution
    provenance:
      source: ETS report on item modeling, with a model-written story
      relation: sibling
      of: tax
