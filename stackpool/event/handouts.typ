// A handout for each player, from the words that handouts.py makes.
// The words arrive as JSON, so nothing in them is read as markup.
#let event = json(bytes(sys.inputs.words))

#set document(title: "Stackpool handouts", date: none)
#set text(font: ("Libertinus Serif", "DejaVu Sans Mono"), size: 10pt, lang: "en")
#set par(leading: 0.5em, spacing: 0.8em)
#set enum(body-indent: 0.4em)
#show heading.where(level: 1): set text(size: 22pt)

#let bar(body) = block(
  width: 100%, fill: luma(228), inset: (x: 0.35em, y: 0.32em), below: 0.55em, sticky: true,
  strong(body),
)

#let tasks(rows, pools_vary) = table(
  columns: (1fr,) + (auto,) * (rows.first().len() - 1),
  align: (x, _) => if x < 3 { left } else { right },
  inset: (x: 0.5em, y: 0.35em),
  stroke: (_, y) => (bottom: if y == 0 { 0.6pt } else { 0.3pt + luma(160) }),
  table.header(..(
    [Task], [Needs], [Deal], ..if pools_vary { ([Most Pools],) },
    [Crystals a try], [A try], [On your purse],
  ).map(strong)),
  ..rows.flatten(),
)

#let defined(terms) = for term in terms { par(hanging-indent: 0.9em)[*#term.name.* #term.meaning] }

#let rules(list) = block(breakable: false, {
  show regex("\b([Tt]ake|[Gg]ive up)\b"): strong
  bar(list.title)
  defined(list.terms)
  enum(..list.rules)
})

// Each sheet bears its owner's name, so that a second page is not handed to someone else.
#for player in event.pages {
  page(paper: sys.inputs.paper, margin: 15mm, footer: text(8pt)[#player.name #h(1fr) #event.title], {
    grid(
      columns: (1fr, auto),
      column-gutter: 1em,
      [
        #heading(player.name)
        #if player.skills != "" [*Skills for these Tasks:* #player.skills]

        *Purse:* #player.purse

        *Your deck:* #player.deck
        #if player.house_rules != "" { par[*House rules:* #player.house_rules] }
        #if player.links.len() == 1 {
          let only = player.links.first()
          par[*Advice on your phone:* #link(only.link, only.typed)]
        }
      ],
      if player.links.len() == 1 { image(bytes(player.links.first().qr), width: 30mm) },
    )
    if player.links.len() > 1 {
      par[*Advice on your phone:* scan the code for your Task's most Pools.]
      par(player.links.map(each => box(width: 30mm, link(each.link, align(center, stack(
        image(bytes(each.qr), width: 30mm), text(9pt, each.label),
      ))))).join(h(7mm, weak: true)))
    }
    if player.tasks == () { par[No Task is listed for you.] } else {
      tasks(player.tasks, player.pools_vary)
      par(emph[
        Chances are for the best play. "On your purse" is the chance if you spend all your crystals
        on that one Task. #player.notes
      ])
    }
    if player.lists != () {
      set text(size: 9.5pt)
      v(0.5em)
      for pair in player.lists.chunks(2) {
        grid(columns: (1fr, 1fr), column-gutter: 6mm, ..pair.map(rules))
      }
      bar[How to follow a list]
      par(player.method)
      defined(player.terms)
    }
  })
}
