// The pupils' pages. Each page is a grid of cards whose spare height becomes room to work.
#import "common.typ": *
#show: styled

#let gap = 3mm
#let pad = 2.6mm
#let most-room = 62mm
#let wide = (columns: 1, size: 12pt, room: 10mm, blank: 55mm)
#let narrow = (columns: 2, size: 10.5pt, room: 7mm, blank: 32mm)

#let blank(label, value: "") = grid(
  columns: (auto, 1fr),
  gutter: 0.5em,
  align: bottom,
  block(inset: (bottom: 0.15em), text(weight: "bold", label)),
  block(width: 100%, stroke: (bottom: 0.6pt), inset: (x: 0.4em, bottom: 0.15em), value),
)

#let header(sheet, first) = stack(
  spacing: 3.5mm,
  block(height: 6mm, align(bottom, grid(
    columns: (1fr, 52mm),
    gutter: 9mm,
    blank("Name", value: text(size: if sheet.student.clusters().len() > 34 { 9pt } else { 13pt }, sheet.student)),
    blank("Date"),
  ))),
  banner(sheet.label),
  ..if first { (text(size: 10.5pt, sheet.directions),) },
)

#let choice(option, size) = {
  let letter = place(center + horizon, text(size: 0.75 * size, option.letter))
  box(width: 1.25 * size, height: 1.25 * size, baseline: 0.27 * size, radius: 50%, stroke: 0.6pt, letter)
  h(0.4em)
  box(rich(option.text))
}

// Cards use `place` and not grids, which Typst lays out twice and keeps in memory.
#let story(problem, style) = {
  set text(size: style.size)
  block(inset: (left: 2.05em, top: if has-fraction(problem.text) { -0.05em } else { 0.25em }), {
    rich(problem.text)
    if problem.options != () {
      let width = if style == wide { 24% } else { 49% }
      block(above: 0.8em, problem.options.map(option => box(width: width, choice(option, style.size))).join())
    }
  })
}

#let badge(number, size) = box(fill: accent, radius: 50%, height: 1.5 * size, width: 1.5 * size, {
  let scale = if number.len() > 2 { 2.1 / number.len() } else { 0.9 }
  place(center + horizon, text(fill: white, weight: "bold", size: scale * size, number))
})

#let card(problem, style) = block(width: 100%, height: 100%, inset: pad, radius: 2mm, stroke: rule, {
  place(badge(problem.number, style.size))
  place(story(problem, style))
  place(bottom, if problem.id.len() <= 36 { identifier(problem.id, 5pt, fits: true) } else {
    block(width: 36mm, identifier(problem.id, 5pt))
  })
  if problem.options == () {
    place(bottom + right, line(length: style.blank, stroke: 0.6pt))
    place(bottom + right, dx: -style.blank - 1.5mm, text(size: style.size - 1.5pt, weight: "bold", "Answer"))
  }
})

// The least height of each problem's card.
#let needs(sheet, style, width) = {
  let inner = (width - gap * (style.columns - 1)) / style.columns - 2 * pad
  sheet.problems.map(problem => {
    let below = if problem.options == () { 4mm } else { 0mm }
    measure(story(problem, style), width: inner).height + style.room + below + 2 * pad
  })
}

// Pages of `count` problems, each with the heights of its rows; none if one of them overflows.
#let paginate(sheet, style, count, width, height) = {
  let pages = ()
  for (problems, heights) in sheet.problems.chunks(count).zip(needs(sheet, style, width).chunks(count)) {
    let rows = heights.chunks(style.columns).map(row => calc.max(..row))
    let slots = calc.ceil(count / style.columns)
    let spare = height - rows.sum() - gap * (rows.len() - 1)
    if spare < 0pt { return none }
    let even = (height - gap * (slots - 1)) / slots
    // Cards of one height look best, where each has enough.
    let rows = if rows.all(row => row <= even) { rows.map(_ => calc.min(even, calc.max(..rows) + most-room)) } else {
      rows.map(row => row + calc.min(spare / rows.len(), most-room))
    }
    pages.push((problems: problems, rows: rows, style: style))
  }
  pages
}

// The fewest pages, evenly filled; in one column where that takes no more of them.
#let plan(sheet, width, height) = {
  let total = sheet.problems.len()
  for most in range(data.per_page, 0, step: -1) {
    let count = calc.ceil(total / calc.ceil(total / most))
    let pages = if count <= 6 { paginate(sheet, wide, count, width, height) }
    if pages == none { pages = paginate(sheet, narrow, count + calc.rem(count, 2), width, height) }
    if pages != none { return pages }
  }
  panic("A problem is too long for a page.")
}

#for sheet in data.sheets {
  context {
    let width = page.width - 2 * margin.x
    let height = page.height - margin.top - margin.bottom - measure(header(sheet, true), width: width).height - gap - 1pt
    let pages = plan(sheet, width, height)
    for (index, part) in pages.enumerate() {
      page(footer: footer(sheet.code, if pages.len() > 1 [Page #(index + 1) of #pages.len()]), stack(
        spacing: gap,
        header(sheet, index == 0),
        grid(columns: (1fr,) * part.style.columns, rows: part.rows, gutter: gap,
          ..part.problems.map(problem => card(problem, part.style))),
      ))
    }
  }
}
