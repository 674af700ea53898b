// The words arrive as JSON, so nothing in them is read as markup.
#let sheet = json(bytes(sys.inputs.sheet))
#let pocket = sheet.sections.len() == 1
#let letter = sys.inputs.paper == "letter"
#let (width, height) = if pocket {
  if letter { (4in, 6in) } else { (105mm, 148mm) }
} else if letter { (8.5in, 11in) } else { (210mm, 297mm) }

#set document(title: "Stackpool cheat sheet", date: none)
#set page(width: width, height: height, margin: if pocket { 5mm } else { 11mm })
#set text(font: "Libertinus Serif", lang: "en")
#set enum(body-indent: 0.4em)
#show regex("[♣♦♥♠]"): set text(font: "DejaVu Sans Mono")
#show regex("\w*[♦♥]"): set text(fill: rgb("#9c1010"))

#let dressed(words) = {
  show regex("\b([Tt]ake|[Gg]ive up)\b"): strong
  words
}
#let bar(body) = block(
  width: 100%, fill: luma(228), inset: (x: 0.35em, y: 0.32em), below: 0.5em, sticky: true,
  heading(level: 2, body),
)
#show heading: it => strong(text(size: 1em, it.body))
#let part(body) = block(breakable: false, above: if pocket { 0.7em } else { 1.1em }, body)

#let guide = if sheet.terms != () {
  part({
    bar[How to follow a list]
    par(sheet.method)
    for term in sheet.terms { par(hanging-indent: 0.9em)[*#term.name.* #term.meaning] }
  })
}

#let example(section) = if section.example != none {
  par[*Example.* #section.example]
}

#let rules(section) = {
  bar[#section.difficulty #h(0.4em) #section.title]
  par(emph(section.figures))
  enum(..section.rules.map(dressed))
  if section.short != none {
    par[*Short list* (#emph(section.short.figures)). #section.short.rules]
  }
}

#let odds = part({
  if not pocket { bar[Odds and crystals] }
  let first = if pocket { 1 } else { 0 }
  table(
    columns: (1fr,) * (1 - first) + (if pocket { 1fr } else { auto },) * 6,
    align: (x, _) => if x + first == 0 { left } else { right },
    inset: (x: 0.22em, y: 0.26em),
    stroke: (_, y) => if y > 1 { (top: 0.3pt + luma(120)) },
    ..([],).slice(first),
    table.cell(colspan: 3, align: center)[*Chance*],
    table.cell(colspan: 3, align: center)[*Crystals*],
    ..([Difficulty],).slice(first), ..([Best], [List], [Short]) * 2,
    ..sheet.odds.map(row => row.slice(first)).flatten(),
  )
  par(sheet.notes)
})

#let boxes(cell) = {
  let size = if cell.boxes > 1 { 0.46em } else { 0.95em }
  for _ in range(cell.boxes) { box(square(size: size, stroke: 0.5pt), inset: (x: 0.03em)) }
  cell.note
}

#let ticks = {
  table(
    columns: (auto,) + (1fr,) * sheet.grid.ranks.len(),
    align: center + horizon,
    inset: (x: 0pt, y: 0.15em),
    rows: (auto, 1.35em),
    stroke: none,
    [], ..sheet.grid.ranks,
    ..sheet.grid.rows.map(row => (row.suit, ..row.cells.map(boxes))).flatten(),
  )
  if sheet.grid.jokers != none { par[Jokers #boxes(sheet.grid.jokers)] }
}

#let discards(grids) = part({
  bar[Discards: tick off five after each swap]
  for _ in range(grids) { block(above: 0.8em, ticks) }
})

#let whole(size, grids) = {
  set text(size: size)
  set par(leading: 0.45em, spacing: 0.58em)
  if pocket {
    let section = sheet.sections.first()
    rules(section)
    example(section)
    discards(1)
    odds
    guide
    par(emph(sheet.deck))
  } else {
    text(size: 1.7em, weight: "bold")[Stackpool cheat sheet]
    par[#sheet.deck Deal that very hand: a better one does not count.]
    guide
    for section in sheet.sections { part(rules(section) + example(section)) }
    odds
    discards(grids)
  }
}

#set page(columns: if pocket { 1 } else { 2 })
#set columns(gutter: 6mm)
#whole(if pocket { 9pt } else { 10pt }, 2)
