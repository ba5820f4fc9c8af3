description: A program that may call levi serve.
type: object
required: [type, name]
additionalProperties: false
properties:
  type: {type: string, enum: [app]}
  name:
    type: string
    format: name
    minLength: 1
    maxLength: 64
    description: What commands call it. Its actions are the tools NAME.action.
  description:
    type: string
    description: A note to yourself.
  permissions:
    type: array
    default: []
    uniqueItems: true
    maxItems: 1000
    items:
      type: string
      format: line
      x-ref-after: {"adapters:": tool, "personas:": persona}
    x-authority: true
    x-approval: true
    description: What it may use, as adapters:TOOL, personas:NAME, db:COLLECTION or db:COLLECTION:read.
  actions:
    type: array
    maxItems: 1000
    x-key: name
    x-authority: true
    x-approval: true
    description: The tools that it offers, each written like a functioncall.
    items:
      type: object
      required: [name, executor]
      additionalProperties: false
      properties:
        name:
          type: string
          format: name
          minLength: 1
          maxLength: 64
          description: What follows the app's name and a dot.
        description: {$ref: functioncall.description}
        parameters: {$ref: functioncall.parameters}
        consequence: {$ref: functioncall.consequence}
        executor: {$ref: functioncall.executor}
