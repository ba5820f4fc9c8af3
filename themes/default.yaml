# The base of every other theme. docs/themes.md describes the format.
description: The terminal's own palette, on dark or on light
roles:
  text: plain
  strong: bold
  muted: dim
  accent: cyan
  brand: cyan bold reverse
  heading: cyan bold
  frame: dim
  focus: cyan
  selected: cyan reverse
  key: cyan bold
  match: magenta bold underline
  ok: green
  warning: yellow
  danger: red bold
  draft: yellow
  agent: magenta bold
  added: green
  removed: red
  user: green bold
  assistant: magenta bold
  must: green bold
  never: red bold
  prefer: yellow bold
  context: bright-blue bold
  code: cyan
  link: bright-blue underline
  literal: cyan
  marker: cyan
  keyword: magenta
  type: cyan
  function: bright-blue
  string: green
  number: bright-red
  comment: dim italic

# Without colour a role keeps its attributes, unless it is listed here.
mono:
  focus: bold
  warning: bold
  draft: bold
  agent: underline
  added: bold
  removed: dim
  literal: underline
  keyword: bold
