// The board report's layout. All content arrives as strings in JSON, so nothing that a user typed can be markup.
// It reads no file and imports no package.
#let report = json(bytes(sys.inputs.content))
#let accent = rgb("#136F76")
#let muted = rgb("#555B66")
#let rule = 0.4pt + rgb("#C5C9D0")
#let verdicts = ("Not met": rgb("#B3261E"), "Not tested": muted, "Not kept": rgb("#B3261E"), "Met": accent, "Kept": accent)

#set document(title: report.title)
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
    if lines.len() > 1 [ \ #lines.at(1)]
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
    grid(columns: (3.4cm, 1fr), column-gutter: 0.8em, row-gutter: 0.75em,
      ..part.rows.map(((name, value)) => (strong(name), value)).flatten())
  } else if part.kind == "table" {
    set text(0.9em)
    table(
      columns: part.widths.map(weight => if weight > 0 { weight * 1fr } else { auto }),
      stroke: (x: none, y: rule), inset: (x: 5pt, y: 4.5pt),
      table.header(..part.header.map(strong)), ..part.rows.flatten().map(value => table.cell(breakable: value.len() > 400, cell(value))),
    )
  } else if part.kind == "chart" {
    block(breakable: false, below: 1.1em, {
      align(center, image(bytes(part.svg), format: "svg", width: 92%, alt: part.caption))
      text(9.5pt, fill: muted, part.caption)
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
  block(below: 1.3em, text(1.15em, fill: muted)[Study: #report.study])
  report.front.map(set-block).join()
})

// Page one takes the largest type with which it stays one page.
#layout(page => {
  let fits(size) = measure(front(size), width: page.width).height <= page.height
  front((11.5pt, 11pt, 10.5pt, 10pt, 9.5pt, 9pt, 8.5pt).find(size => size == 8.5pt or fits(size)))
})
#pagebreak()
#for part in report.rest { set-block(part) }
