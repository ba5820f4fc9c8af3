description: Deep water and cold light
# A number after a colour stands for it on a terminal with 256.
palette:
  deep: "#0a121c 233"
  shelf: "#122334 235"
  current: "#14435c 24"
  line: "#2f4d68 239"
  haze: "#7692ab 67"
  ink: "#c5d5e4 252"
  foam: "#f0f8ff 231"
  glow: "#3ddbd9 44"
  sky: "#6cb6ff 75"
  ice: "#9fe3f5 117"
  kelp: "#62dfa4 79"
  amber: "#f2c572 222"
  coral: "#ff8088 210"
  violet: "#b9a2ff 147"
  sand: "#f5a97f 216"
  weed: "#0e2b27 234"
  rust: "#2f1822 234"
roles:
  text: ink on deep
  strong: foam bold
  muted: haze
  accent: glow
  brand: deep on glow bold
  heading: glow bold
  frame: line
  focus: glow
  selected: foam on current
  key: sky bold
  match: amber bold underline
  ok: kelp
  warning: amber
  danger: coral bold
  draft: amber
  agent: violet bold
  added: kelp on weed
  removed: coral on rust
  user: sky bold
  assistant: violet bold
  must: kelp bold
  never: coral bold
  prefer: amber bold
  context: sky bold
  code: ice
  link: sky underline
  literal: ice on shelf
  marker: glow
  keyword: violet
  type: glow
  function: sky
  string: kelp
  number: sand
  comment: haze italic
