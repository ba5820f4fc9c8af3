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
    description: What commands call it.
  description:
    type: string
    description: A note to yourself.
  permissions:
    type: array
    default: []
    uniqueItems: true
    items: {type: string, format: line}
    x-authority: true
    x-approval: true
    description: What it may use, as adapters:TOOL, personas:NAME or db:COLLECTION.
