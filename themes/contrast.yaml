description: High contrast, with nothing faint
# Good and bad differ as blue and orange, which most colour-blind people can tell apart.
palette:
  night: "#000000"
  snow: "#ffffff"
  silver: "#d0d0d0"
  sun: "#ffff00"
  aqua: "#00ffff"
  sky: "#87d7ff"
  flame: "#ff875f"
  pink: "#ffafff"
roles:
  text: snow on night
  strong: bold
  muted: silver
  accent: aqua
  brand: night on sun bold
  heading: aqua bold
  frame: silver
  focus: sun bold
  selected: night on sun
  key: sun bold
  match: pink bold underline
  ok: sky
  warning: sun
  danger: flame bold
  draft: sun
  agent: pink bold
  added: sky
  removed: flame
  user: sky bold
  assistant: pink bold
  must: sky bold
  never: flame bold
  prefer: sun bold
  context: bold
  code: aqua
  link: sky underline
  literal: aqua
  marker: aqua
  keyword: pink bold
  type: aqua
  function: sky
  string: sun
  number: flame
  comment: silver italic

sixteen:
  text: bright-white on black
  muted: white
  accent: bright-cyan
  brand: black on bright-yellow
  heading: bright-cyan bold
  frame: white
  focus: bright-yellow bold
  selected: black on bright-yellow
  key: bright-yellow bold
  match: bright-magenta bold underline
  ok: bright-cyan
  warning: bright-yellow
  danger: bright-red bold
  draft: bright-yellow
  agent: bright-magenta bold
  added: bright-cyan
  removed: bright-red
  user: bright-cyan bold
  assistant: bright-magenta bold
  must: bright-cyan bold
  never: bright-red bold
  prefer: bright-yellow bold
  context: bold
  code: bright-cyan
  link: bright-cyan underline
  literal: bright-cyan
  marker: bright-cyan
  keyword: bright-magenta bold
  type: bright-cyan
  function: bold
  string: bright-yellow
  number: bright-red
  comment: white italic

mono:
  muted: plain
  frame: plain
  removed: italic
  comment: italic
