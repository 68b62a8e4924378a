// The teacher's key: a table for each sheet, with answers and steps.
#import "common.typ": *
#show: styled
#set page(footer: context footer(data.title + " · Answer key", counter(page).display("1 of 1", both: true)))
#set text(size: 10pt)

#let small(body) = text(size: 8pt, fill: faint, body)
#let lines(entries) = stack(spacing: 0.55em, ..entries)
#let cell = table.cell.with(breakable: false)

#let row(problem) = (
  text(weight: "bold", fill: accent, problem.number),
  lines((text(weight: "bold", rich(problem.key)), ..if problem.caution != "" { (small(problem.caution),) })),
  rich(problem.equation),
  lines(problem.steps.map(rich) + if problem.slips != "" { (small(problem.slips),) }),
  identifier(problem.id, 6pt),
).map(cell)

#banner("Answer key")
#for sheet in data.sheets {
  // A short table stays whole, so that a pupil's answers are on one page.
  block(above: 5mm, breakable: sheet.problems.len() > 6, table(
    columns: (10mm, 3fr, 4fr, 5.6fr, 22mm),
    align: horizon,
    inset: (x: 1.6mm, y: 1.9mm),
    stroke: (_, y) => (bottom: if y > 0 { 0.4pt + luma(195) }),
    table.header(
      table.cell(colspan: 5, fill: accent.lighten(90%), grid(
        columns: (1fr, auto),
        gutter: 1em,
        align: horizon,
        [#text(weight: "bold", size: 11pt, sheet.heading) #h(0.6em) #small(sheet.note)],
        small(sheet.code),
      )),
      ..data.columns.map(small),
    ),
    ..sheet.problems.map(row).flatten(),
  ))
}
