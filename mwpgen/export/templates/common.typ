// What worksheets and keys share. All text arrives as JSON data, so none of it is read as markup.
#let data = json(bytes(sys.inputs.data))
#let accent = rgb("#1f4e79")
#let faint = luma(110)
#let rule = 0.6pt + luma(175)
#let margin = (x: 17mm, top: 15mm, bottom: 18mm)

// A fraction takes no height of its own, so that lines stay evenly spaced. Text that has one needs `roomy`.
// The unseen slash keeps 3/4 from being copied or read aloud as 34.
#let fraction(above, below) = context {
  set text(size: 0.85em, top-edge: "cap-height", bottom-edge: "baseline")
  let width = calc.max(measure(above).width, measure(below).width) + 0.25em
  h(0.06em)
  box(width: width, height: 0pt, {
    place(center + bottom, dy: -0.55em, above)
    place(center + bottom, text(fill: white.transparentize(100%), "/"))
    place(dy: -0.36em, line(length: 100%, stroke: 0.055em + text.fill))
    place(center + top, dy: -0.17em, below)
  })
  h(0.06em)
}

#let roomy(body) = {
  set text(top-edge: 1.05em, bottom-edge: -0.45em)
  set par(leading: 0.25em)
  body
}

#let has-fraction(runs) = runs.any(run => type(run) != str)

// A run is a string, or a fraction with the signs that touch it.
#let rich(runs) = {
  let body = for run in runs {
    if type(run) == str { run } else {
      let whole = if run.whole != "" { run.whole + text(size: 0.3em, " ") }
      box(run.before + whole + fraction(run.top, run.bottom) + run.after)
    }
  }
  if has-fraction(runs) { roomy(body) } else { body }
}

#let styled(body) = {
  set document(title: data.title, keywords: data.keywords, date: datetime.today())
  set page(paper: data.paper, margin: margin, footer-descent: 35%)
  // Andika's ÷ is too like its + on a photocopy.
  let signs = (name: "New Computer Modern Math", covers: regex("[÷×−+=𝑥]"))
  set text(font: (signs, ..data.fonts), lang: "en", size: 11pt, top-edge: 0.75em, bottom-edge: -0.2em, ligatures: false)
  set par(leading: 0.36em, spacing: 0.5em)
  // A line may otherwise break between any two characters of a Chinese, Japanese or Korean name.
  show regex("[\\p{Han}\\p{Hangul}\\p{Hiragana}\\p{Katakana}]{2,6}"): box
  body
}

// An instance id in small print. Without the boxes, a line cannot break between a hyphen and a digit.
#let identifier(id, size, fits: false) = text(size: size, fill: luma(130), if fits { id } else {
  id.split("-").map(box).join("-")
})

#let footer(left, right) = text(size: 7.5pt, fill: faint, grid(columns: (1fr, auto), gutter: 1em, left, right))

#let banner(tag) = block(width: 100%, inset: (bottom: 2.2mm), stroke: (bottom: 1.4pt + accent), grid(
  columns: (1fr, auto),
  gutter: 1em,
  align: bottom,
  text(size: if data.title.clusters().len() > 45 { 14pt } else { 19pt }, weight: "bold", fill: accent, data.title),
  box(text(size: 12pt, weight: "bold", fill: accent, tag)),
))
