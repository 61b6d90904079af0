// The layout of the board report and the data card. All content arrives as strings in JSON, so nothing that a user typed can be markup.
// It reads no file and imports no package.
#let report = json(bytes(sys.inputs.content))
#let accent = rgb("#136F76")
#let muted = rgb("#555B66")
#let rule = 0.4pt + rgb("#C5C9D0")
#let verdicts = ("Not met": rgb("#B3261E"), "Not tested": muted, "Not kept": rgb("#B3261E"), "Met": accent, "Kept": accent,
  "No": rgb("#B3261E"), "Yes": accent, "Differs": rgb("#B3261E"), "Matches": accent)

#set document(title: report.title, date: none)
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en")
#set par(leading: 0.55em, spacing: 0.8em)
#set page(
  paper: "a4",
  margin: (x: 2.1cm, top: 2.2cm, bottom: 1.9cm),
  header: align(center, text(9pt, weight: "bold", fill: rgb("#B3261E"), report.banner)),
  footer: context text(9pt, fill: muted)[#report.title #h(1fr) Page #counter(page).display("1 of 1", both: true)],
)
#show heading: set text(12.5pt, fill: accent)
#show heading: set block(above: 1.3em, below: 0.7em)
#show regex("[εδ] = [0-9.e-]*[0-9]"): box
// A very long word may break anywhere, or it would run off the page.
#show regex("\\S{66,}"): word => word.text.clusters().map(box).join()

#let cell(value) = {
  let lines = value.split("\n")
  if lines.first() in verdicts {
    text(weight: "bold", fill: verdicts.at(lines.first()), lines.first())
    if lines.len() > 1 [ #h(0.3em)#lines.at(1)]
  } else { value }
}

#let set-block(part) = {
  if part.kind == "heading" { heading(part.text) }
  else if part.kind == "paragraph" { par(part.text) }
  else if part.kind == "key_point" { block(sticky: true, strong(part.text)) }
  else if part.kind == "together" { block(breakable: false, above: 1.4em, part.blocks.map(set-block).join()) }
  else if part.kind == "notice" {
    block(width: 100%, fill: rgb("#FDF0E3"), stroke: (left: 2pt + rgb("#E0690B")), inset: 7pt, strong(part.text))
  } else if part.kind == "bullets" { list(..part.items) }
  else if part.kind == "facts" {
    grid(columns: (8.2em, 1fr), column-gutter: 0.8em, row-gutter: 0.75em,
      ..part.rows.map(((name, value)) => (strong(name), value)).flatten())
  } else if part.kind == "table" {
    set text(0.9em)
    table(
      columns: part.widths.map(weight => if weight > 0 { weight * 1fr } else { auto }),
      stroke: (x: none, y: rule), inset: (x: 5pt, y: 0.42em),
      table.header(..part.header.map(strong)), ..part.rows.flatten().map(value => table.cell(breakable: value.len() > 400, cell(value))),
    )
  } else if part.kind == "chart" {
    block(breakable: false, below: 1.1em, {
      align(center, image(bytes(part.svg), format: "svg", width: 92%, alt: part.caption))
      text(9.5pt, fill: muted, part.caption)
    })
  } else if part.kind == "scale" {
    let at(value) = (value - part.least) / (100 - part.least) * 100%
    let limit = part.marks.last().first()
    block(width: 100%, height: 4.1em, inset: (x: 0.4em), {
      place(dy: 1.55em, rect(width: 100%, height: 0.9em, fill: rgb("#E6E8EC")))
      place(dy: 1.55em, rect(width: at(limit), height: 0.9em, fill: rgb("#F6CFA8")))
      for (index, (value, label)) in part.marks.enumerate() {
        let found = index == 1 and part.marks.len() == 3
        let x = calc.max(at(value), 0%)
        let colour = if found { accent } else { black }
        place(dx: x - 1pt, dy: 1.25em, rect(width: 2pt, height: 1.5em, fill: colour))
        let words = text(0.9em, fill: colour, label)
        let dy = if found { 3em } else { 0.2em }
        if index == 0 { place(left, dx: if x < 8% { x } else { 0% }, dy: dy, box(width: calc.max(x, 30%), align(if x < 30% { left } else { right }, words))) }
        else if x > 75% { place(right, dx: x - 100%, dy: dy, words) }
        else { place(left, dx: if found { x } else { calc.max(x, 22%) }, dy: dy, words) }
      }
    })
  } else if part.kind == "ballot" {
    block(width: 100%, stroke: 0.8pt + accent, inset: 9pt, above: 0.9em, breakable: false, {
      part.choices.map(choice => box[#box(width: 0.8em, height: 0.8em, stroke: 0.7pt, baseline: 0.08em) #choice]).join(h(1fr))
      for blank in part.blanks { block(above: 1.5em)[#blank #box(width: 1fr, line(length: 100%, stroke: rule))] }
    })
  } else if part.kind == "signatures" {
    block(breakable: false, above: 1.6em, {
      heading("Signatures")
      table(
        columns: (4.2cm, 1fr, 2.6cm, 1fr), stroke: rule, align: horizon, rows: (auto, 1.1cm),
        table.header([], [*Name*], [*Date*], [*Signature*]),
        ..part.roles.map(role => (role, [], [], [])).flatten(),
      )
    })
  } else { panic("unknown kind of block") }
}

#let front(size) = block(width: 100%, {
  set text(size)
  block(below: 0.9em, text(19pt, weight: "bold", report.title))
  report.front.map(set-block).join()
})

// The front takes the largest type with which it keeps to its pages, less some room for each break.
#layout(page => {
  let fits(size) = measure(front(size), width: page.width).height <= page.height * (1 + 0.9 * (report.pages - 1))
  front((11.5pt, 11pt, 10.5pt, 10pt, 9.5pt, 9pt, 8.5pt, 8pt, 7.5pt).find(size => size == 7.5pt or fits(size)))
})
#if report.rest.len() > 0 { pagebreak() }
#for part in report.rest { set-block(part) }
