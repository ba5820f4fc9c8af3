description: A trigger, and the actions that it fires.
type: object
required: [type, name]
additionalProperties: false
properties:
  type: {type: string, enum: [automation]}
  name:
    type: string
    format: name
    minLength: 1
    maxLength: 128
    description: What commands call it.
  description:
    type: string
    description: A note to yourself.
  runtime:
    type: string
    default: server
    enum: [server, client]
    x-authority: true
    x-approval: true
    description: Whether it arms in levi serve or in the HUD.
  trigger:
    type: object
    x-authority: true
    x-approval: true
    description: What fires it, as {type, props}.
  actions:
    type: array
    default: []
    items: {type: object}
    x-authority: true
    x-approval: true
    description: What it does, in order, each as {type, props}.
  stopped:
    type: boolean
    x-authority: true
    description: Kept, but not armed.
