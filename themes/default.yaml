# Uses the terminal's own palette, so it reads on dark and on light.
#
# A look is any of: a colour, "on" and a background colour, bold, dim, italic, underline, reverse.
# The colours are black, red, green, yellow, blue, magenta, cyan and white, each also as bright-red
# and so on. "plain" is the terminal's own text.
name: default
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
