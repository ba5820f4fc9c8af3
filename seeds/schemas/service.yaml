description: An MCP server, started on first need.
type: object
required: [type, name]
additionalProperties: false
properties:
  type: {type: string, enum: [service]}
  name:
    type: string
    format: name
    minLength: 1
    maxLength: 64
    description: Its tools are called NAME.tool, and all of them NAME.*.
  description:
    type: string
    description: A note to yourself.
  command:
    type: array
    items: {type: string}
    x-authority: true
    x-approval: true
    description: The program and its arguments, for a server on stdio.
  env:
    type: object
    additionalProperties: {type: string}
    x-authority: true
    x-approval: true
    description: Variables for the program. Name a secret as ${VARIABLE}.
  url:
    type: string
    format: line
    x-authority: true
    x-approval: true
    description: The address, for a server on Streamable HTTP.
  headers:
    type: object
    additionalProperties: {type: string}
    x-authority: true
    x-approval: true
    description: Sent with each request. Name a secret as ${VARIABLE}.
  protocol:
    type: string
    enum: [modern, legacy]
    description: The era of MCP to speak. Empty asks the server.
  routine:
    type: array
    uniqueItems: true
    items: {type: string, format: line}
    x-authority: true
    x-approval: true
    description: The tools that run without a hold, by the server's names; * for all.
  timeout:
    type: number
    minimum: 0.1
    maximum: 3600
    description: The longest call or start, in seconds. Empty means 60.
  images:
    type: boolean
    description: Send the images that its tools return to the model, which must be able to see.
  retired:
    type: boolean
    x-authority: true
    description: Kept, but never started.
