description: Rules with reasons, and the links between them.
type: object
required: [type, name]
additionalProperties: false
properties:
  type: {type: string, enum: [map]}
  name:
    type: string
    format: name
    minLength: 1
    maxLength: 128
    description: What commands and personas call it.
  description:
    type: string
    description: What it is for. The model never sees it.
  applies_to:
    type: array
    items: {type: string, minLength: 1}
    description: Patterns of the files that its rules are about. The model is told them.
  surfaces:
    type: array
    default: []
    uniqueItems: true
    items: {type: string, format: line, x-ref: surface}
    x-authority: true
    x-approval: true
    description: Screens on which it loads for every persona.
  capabilities:
    type: object
    default: {mode: all}
    required: [mode]
    additionalProperties: false
    x-whole: true
    x-authority: true
    description: A tool policy that narrows the persona's.
    properties:
      mode: {type: string, enum: [all, allow, deny]}
      tools:
        type: array
        uniqueItems: true
        items: {type: string, format: line, x-ref: tool}
  rules:
    type: array
    default: []
    maxItems: 5000
    x-key: id
    description: The rules, most important first.
    items:
      type: object
      required: [id, kind, text]
      additionalProperties: false
      properties:
        id:
          type: string
          format: id
          maxLength: 64
          description: What links and tools call it. Made from the text if left out.
        kind:
          type: string
          enum: [never, must, prefer, context]
          description: How binding it is.
        text:
          type: string
          minLength: 1
          description: One imperative sentence.
        why:
          type: string
          description: The reason, which lets a model apply the rule to new cases.
        tools:
          type: array
          uniqueItems: true
          items: {type: string, format: line, x-ref: tool}
          description: Tools to use for it. Guidance only.
        blocks:
          type: array
          uniqueItems: true
          items: {type: string, format: line, x-ref: tool}
          x-authority: true
          description: Tools that a never rule has the gate refuse.
        "off":
          type: boolean
          x-authority: blocks
          description: Leaves it out of the compiled text, and lifts its blocks.
        locked:
          type: boolean
          x-authority: true
          description: No tool may change it.
        trials: {$ref: trials}
        layout:
          type: object
          additionalProperties: false
          x-whole: true
          description: How an imported rule stood in its Markdown file.
          properties:
            mark: {type: string, description: Its indent and bullet.}
            prose: {type: boolean, description: It is no item of a list.}
            label: {type: boolean, description: The file spells out its kind.}
            gap: {type: integer, minimum: 0, maximum: 100, description: Blank lines before it.}
            hang: {type: integer, minimum: 0, maximum: 100, description: The indent of later lines.}
            joint: {type: string, description: What stands between text and reason.}
            end: {type: string, description: White space after it.}
  links:
    type: array
    default: []
    maxItems: 20000
    uniqueItems: true
    description: Order, dependency and precedence between rules.
    items:
      type: object
      required: [from, to, kind]
      additionalProperties: false
      properties:
        from: {type: string}
        to: {type: string}
        kind: {type: string, enum: [before, requires, overrides]}
  extras:
    type: object
    description: By format, the keys of an imported file that have no field here. Export writes them back.
