description: A named group of tools.
type: object
required: [type, name]
additionalProperties: false
properties:
  type: {type: string, enum: [toolbank]}
  name:
    type: string
    format: name
    minLength: 1
    maxLength: 128
    description: What personas call it.
  description:
    type: string
    description: What the tools are for.
  tools:
    type: array
    default: []
    uniqueItems: true
    items: {type: string, format: line, x-ref: tool}
    x-authority: true
    description: The tools' names. SERVICE.* means all of a service's.
  published:
    type: boolean
    x-authority: true
    x-approval: true
    description: Whether levi serve offers it over MCP, to apps that were granted its tools.
