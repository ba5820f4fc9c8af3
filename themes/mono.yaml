description: Greys only, told apart by weight
palette:
  coal: "#121212"
  soot: "#262626"
  iron: "#4e4e4e"
  ash: "#8a8a8a"
  stone: "#c6c6c6"
  chalk: "#ffffff"
roles:
  text: stone on coal
  strong: chalk bold
  muted: ash
  accent: chalk
  brand: coal on chalk bold
  heading: chalk bold
  frame: iron
  focus: chalk
  selected: coal on stone
  key: chalk bold
  match: chalk bold underline
  ok: plain
  warning: chalk bold
  danger: chalk bold
  draft: chalk bold
  agent: chalk underline
  added: chalk on soot
  removed: ash
  user: chalk bold
  assistant: chalk bold
  must: chalk bold
  never: chalk bold
  prefer: bold
  context: plain
  code: chalk
  link: underline
  literal: chalk on soot
  marker: ash
  keyword: chalk bold
  type: chalk
  function: chalk
  string: italic
  number: plain
  comment: ash italic

# With 16 colours it uses none, as every theme does under NO_COLOR.
sixteen: mono
