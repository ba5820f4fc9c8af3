description: Dark ink on warm paper
palette:
  paper: "#faf8f2 231"
  card: "#ece9df 255"
  wash: "#c9e4ee 153"
  line: "#b4b6b2 249"
  slate: "#616b76 242"
  ink: "#26313d 236"
  pitch: "#0d151e 232"
  teal: "#006d7c 24"
  navy: "#1d5bb8 25"
  moss: "#1a7040 22"
  ochre: "#8c5a00 94"
  brick: "#b92534 124"
  plum: "#7440b8 91"
  clay: "#a8480f 130"
  mint: "#e0f2e0 194"
  blush: "#fbe6e4 224"
roles:
  text: ink on paper
  strong: pitch bold
  muted: slate
  accent: teal
  brand: paper on teal bold
  heading: teal bold
  frame: line
  focus: teal
  selected: pitch on wash
  key: navy bold
  match: plum bold underline
  ok: moss
  warning: ochre
  danger: brick bold
  draft: ochre
  agent: plum bold
  added: moss on mint
  removed: brick on blush
  user: navy bold
  assistant: plum bold
  must: moss bold
  never: brick bold
  prefer: ochre bold
  context: navy bold
  code: teal
  link: navy underline
  literal: teal on card
  marker: teal
  keyword: plum
  type: teal
  function: navy
  string: moss
  number: clay
  comment: slate italic

# Yellow, green and cyan are too pale on white, and many terminals brighten a bold colour.
sixteen:
  text: black on bright-white
  strong: plain
  muted: bright-black
  accent: blue
  brand: bright-white on blue bold
  heading: blue bold
  frame: bright-black
  focus: blue
  selected: bright-white on blue
  key: blue bold
  match: magenta underline
  ok: blue
  warning: magenta
  danger: red bold
  draft: magenta
  agent: magenta underline
  added: blue
  removed: red
  user: blue bold
  assistant: magenta
  must: blue
  never: red
  prefer: magenta
  context: plain
  code: blue
  link: blue underline
  literal: blue
  marker: blue
  keyword: magenta
  type: blue
  function: blue
  string: red
  number: red
  comment: bright-black italic
