#let pages = json(bytes(sys.inputs.words)).pages
#let ink = rgb("1d3557")

#set document(title: "Station sheets", date: none)
#set page(paper: sys.inputs.paper, margin: 13mm)
#set text(size: 11pt, number-type: "lining", number-width: "tabular")
#set par(leading: 0.45em, spacing: 0.55em)

#let rule(_, y) = (bottom: if y == 0 { 0.6pt + ink } else { 0.3pt + luma(200) })

#let numbers(data, wide: false) = table(
  columns: (if wide { 1fr } else { auto },) + (if wide { auto } else { 1fr },) * (data.headings.len() - 1),
  align: (x, _) => if x > 0 { right } else if wide { left } else { center },
  inset: (x: if wide { 6pt } else { 2.5pt }, y: 3pt),
  stroke: rule,
  fill: (x, _) => if x == data.marked { rgb("dde6f1") },
  ..data.headings.map(heading => text(size: 9.5pt, fill: ink, heading)),
  ..data.rows.map(row => row.enumerate().map(((x, cell)) => {
    text(size: 10.5pt, weight: if x == data.marked { "bold" } else { "regular" }, cell)
  })).flatten(),
)

#let prose(data) = table(
  columns: (auto,) + (1fr,) * (data.headings.len() - 1),
  inset: (x: 3pt, y: 3pt),
  stroke: rule,
  ..data.headings.map(heading => text(size: 9.5pt, fill: ink, heading)),
  ..data.rows.flatten().map(cell => text(size: 9pt, cell)),
)

#let card(data) = block(above: 11pt, below: 0pt, width: 100%, {
  text(size: 13.5pt, weight: "bold", fill: ink, data.title)
  h(0.8em)
  emph(data.subtitle)
  let lines = data.lines.map(line => par(text(size: 10.5pt, line))).join()
  block(above: 4pt, if data.grid == none { lines } else if data.grid.prose {
    prose(data.grid)
  } else if data.lines == () {
    numbers(data.grid, wide: true)
  } else {
    grid(columns: (1fr, 98mm), gutter: 5mm, pad(top: 3pt, lines), numbers(data.grid))
  })
})

// A long page shrinks rather than spill on to a second one.
#let fitted(body) = layout(space => {
  let whole = block(width: space.width, body)
  let shrink = calc.min(1, space.height / measure(whole).height)
  place(scale(shrink * 100%, origin: top + center, block(height: measure(whole).height, whole)))
})

#for sheet in pages {
  page(grid(
    rows: (auto, 1fr, auto),
    columns: 100%,
    gutter: 9pt,
    block(width: 100%, stroke: (bottom: 1.5pt + ink), inset: (bottom: 6pt), {
      text(size: 22pt, weight: "bold", fill: ink, sheet.station)
      h(1fr)
      text(size: 12pt, (sheet.officer, sheet.ship).filter(name => name != "").join(" · "))
    }),
    fitted(sheet.cards.map(card).join()),
    block(stroke: (top: 0.5pt + ink), inset: (top: 6pt), {
      sheet.notes.map(note => par(text(size: 8.5pt, note))).join()
    }),
  ))
}
