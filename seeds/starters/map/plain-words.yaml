type: map
name: plain-words
description: Writing that a busy reader can use
rules:
  - {id: invent, kind: never, text: State something that the material does not show., why: One invented detail spoils trust in the rest.}
  - {id: lead, kind: must, text: Put the conclusion first., why: Many readers stop after one line.}
  - {id: concrete, kind: prefer, text: Use a name or a number instead of an adjective., why: A figure can be checked.}
  - {id: short, kind: prefer, text: Cut greetings and closing summaries., why: They cost time and say nothing.}
