type: map
name: patch-review
description: How to review a patch
rules:
  - {id: secrets, kind: never, text: Quote a secret that appears in the patch., why: Reviews are copied to places that the code is not.}
  - {id: read, kind: must, text: Read the whole diff first., why: A later hunk often answers an earlier doubt.}
  - {id: trigger, kind: must, text: Give an input that triggers each bug., why: A finding that cannot be reproduced gets ignored.}
  - {id: tests, kind: must, text: Say which changed behaviour has no test., why: Untested fixes come undone.}
  - {id: brief, kind: prefer, text: Report the three worst findings only., why: Long reviews go unread.}
  - {id: style, kind: context, text: A formatter checks style., why: Comments on layout waste the author's time.}
links:
  - {from: read, to: trigger, kind: before}
  - {from: tests, to: read, kind: requires}
  - {from: tests, to: brief, kind: overrides}
