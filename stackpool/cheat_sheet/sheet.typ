// The cheat sheet as a PDF, in Typst. A sheet for one target is a pocket card, and any other is
// two sides of two columns. The parts are defined first, and the block at the end fits them in.
//
// The words come from `Sheet.words` in content.py. They arrive as JSON, so nothing in them is read
// as markup. All sizes were chosen by eye.
#let sheet = json(bytes(sys.inputs.words))
#let pocket = sheet.sections.len() == 1
#let letter = sys.inputs.paper == "us-letter"
#let (width, height) = if pocket {
  if letter { (4in, 6in) } else { (105mm, 148mm) }
} else if letter { (8.5in, 11in) } else { (210mm, 297mm) }

#let margin = if pocket { 5mm } else { 12mm }
#let gutter = 6mm

#set document(title: "Stackpool cheat sheet", date: none)
#set page(width: width, height: height, margin: margin, columns: if pocket { 1 } else { 2 })
#set columns(gutter: gutter)
#set text(font: "Libertinus Serif", lang: "en")
#set enum(body-indent: 0.4em)
#show regex("[♣♦♥♠]"): set text(font: "DejaVu Sans Mono")
#show regex("\w*[♦♥]"): set text(fill: rgb("#9c1010"))
#show regex("\([^()]{1,14}\)|[Rr]ule \d|\w+–\w"): box  // These are too short to break across lines.
#show heading: it => it.body

// Sets "take" and "give up" in bold, so that the eye finds what a rule is for.
#let dressed(words) = {
  show regex("\b([Tt]ake|[Gg]ive\sup)\b"): strong
  words
}

// A heading on a grey bar.
#let bar(body) = block(
  width: 100%, fill: luma(228), inset: (x: 0.35em, y: 0.32em), below: 0.55em,
  heading(level: 3, body),
)

#let first-move = {
  bar[Your first move]
  block(enum(..sheet.game, dressed(sheet.method)))
}

#let learn-first = if sheet.learn_first != () {
  bar[What to learn first]
  for advice in sheet.learn_first { par(advice) }
}

// A pocket card has room for its terms only if they run on in one paragraph.
#let defined(terms) = {
  let lines = terms.map(term => [*#term.name.* #term.meaning])
  if pocket { par(lines.join(" ")) } else {
    for line in lines { par(hanging-indent: 0.9em, spacing: 0.5em, line) }
  }
}

#let glossary = if sheet.terms != () {
  if pocket { par(sheet.method) } else { bar[Words in the rules] }
  defined(sheet.terms)
}

#let entry(section) = {
  bar[#section.difficulty #h(0.4em) #section.title]
  par(emph(section.figures))
  if section.terms != () { defined(section.terms) }
  if section.short != none {
    block(enum(..section.rules.map(dressed)))
    par[*#section.short.name* (#emph(section.short.figures)). #section.short.rules]
  }
  let example = section.example
  if example != none {
    // No-break spaces keep each chosen card on the line of its verb.
    let working = example.working.replace(regex("take |give up "), verb => verb.text.replace(" ", "\u{a0}"))
    block(stroke: (left: 1pt + luma(120)), inset: (left: 0.5em), outset: (y: 0.1em))[
      *Example.* #box[Stack #example.stack.] #box[Pool #example.pool.]
      #box[Discards #example.discards.] #dressed(working)
    ]
  }
}

#let odds = {
  bar[Odds and crystals]
  show table: set text(size: 9pt)
  table(
    columns: (1fr,) + (auto,) * 6,
    align: (x, _) => if x == 0 { left } else { right },
    inset: (x: 0.26em, y: 0.35em),
    stroke: (_, y) => if y > 1 { (top: 0.3pt + luma(120)) },
    [], table.cell(colspan: 3, align: center)[*Chance*],
    table.cell(colspan: 3, align: center)[*Crystals*],
    [Difficulty], ..([Best], [List], [Short]) * 2,
    ..sheet.odds.flatten(),
  )
  par(sheet.notes)
}

// One cell of the discard grid, with a box to tick for each copy of its card.
#let boxes(cell) = {
  let rows = if cell.boxes > 3 { 2 } else { 1 }
  let across = calc.max(1, calc.ceil(cell.boxes / rows))
  let wide = if across > 1 { 1.35em / across } else { 0.95em }
  let tick = box(width: wide, height: (0.85em + 0.1em * rows) / rows, stroke: 0.5pt)
  box(grid(columns: across, ..(tick,) * cell.boxes))
  cell.note
}

#let ticks = {
  table(
    columns: (auto,) + (1fr,) * sheet.grid.ranks.len(),
    align: center + horizon,
    inset: (x: 0pt, y: 0.17em),
    stroke: none,
    [], ..sheet.grid.ranks,
    ..sheet.grid.rows.map(row => (row.suit, ..row.cells.map(boxes))).flatten(),
  )
  if sheet.grid.jokers != none { par[Jokers #boxes(sheet.grid.jokers)] }
}
#let discards = bar[Discards: tick off five after each swap] + ticks

// Each part is kept in one piece.
#let parts = if pocket {
  let (.., full, short) = sheet.odds.first()
  let cost = if sheet.terms != () [Mean crystals: #full, short list #short.]
  // The grid is last, so that it is the part to go on the back if there is too much for one side.
  (entry(sheet.sections.first()), glossary, emph[#sheet.deck #cost], discards)
} else {
  let title = text(size: 1.7em, weight: "bold")[Stackpool cheat sheet]
  let opening = title + par(sheet.deck)
  let parts = (opening, first-move, learn-first, glossary, ..sheet.sections.map(entry))
  parts.filter(part => part != none) + (odds, discards)
}

#let set-in(size, body) = {
  set text(size: size)
  set par(leading: if pocket { 0.33em } else { 0.45em }, spacing: if pocket { 0.55em } else { 0.7em })
  body
}
#let gap = if pocket { 6pt } else { 12pt }
#let column = if pocket { width - 2 * margin } else { (width - 2 * margin - gutter) / 2 }

// Returns how many columns the parts take at a size of type, if none is split.
#let columns-filled(size, parts) = {
  let (count, used) = (1, -gap)
  for part in parts {
    let tall = measure(set-in(size, part), width: column).height
    used += gap + tall
    if used > height - 2 * margin - 1pt { (count, used) = (count + 1, tall) }
  }
  count
}

// Use the largest type that fits, and then add as many discard grids as there is room for.
#context {
  let fits(size, parts) = columns-filled(size, parts) <= if pocket { 1 } else { 4 }
  let size = (10.5pt, 10pt, 9.5pt).find(size => fits(size, parts))
  if size == none { size = 9pt }
  let spare = range(if pocket { 1 } else { 8 }).filter(n => fits(size, parts + (ticks,) * n))
  for part in parts + (ticks,) * spare.last(default: 0) {
    block(breakable: false, above: gap, below: gap, set-in(size, part))
  }
}
