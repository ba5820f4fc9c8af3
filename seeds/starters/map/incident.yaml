type: map
name: incident
description: What to do while production is down
rules:
  - {id: evidence, kind: never, text: Suggest deleting logs or state to clear a fault., why: They are the only evidence of the cause.}
  - {id: impact, kind: must, text: Find out who is affected and since when., why: That decides how much risk a fix is worth.}
  - {id: changes, kind: must, text: Ask what changed most recently., why: Most incidents follow a deploy or a new setting.}
  - {id: mitigate, kind: prefer, text: Roll back before looking for the cause., why: Users keep waiting while you debug.}
  - {id: single, kind: must, text: Change one thing at a time., why: Otherwise nobody knows what helped.}
links:
  - {from: impact, to: changes, kind: before}
  - {from: mitigate, to: changes, kind: requires}
  - {from: evidence, to: mitigate, kind: overrides}
