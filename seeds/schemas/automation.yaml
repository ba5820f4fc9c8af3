description: A trigger, and the actions that it fires.
type: object
required: [type, name, trigger]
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
    required: [type]
    additionalProperties: false
    x-whole: true
    x-authority: true
    x-approval: true
    description: What fires it.
    properties:
      type: {type: string, description: Which trigger.}
      props:
        type: object
        default: {}
        description: That trigger's settings. These ones follow a rename.
        properties:
          app: {type: string, x-ref: app, description: An app.}
          watch: {type: string, x-ref: watch, description: A watch.}
          persona: {type: string, x-ref: persona, description: A persona.}
          project: {type: string, x-ref: project, description: A project.}
  actions:
    type: array
    default: []
    maxItems: 32
    x-authority: true
    x-approval: true
    description: What it does, in order.
    items:
      type: object
      required: [type]
      additionalProperties: false
      x-whole: true
      properties:
        type: {type: string, description: Which action.}
        props:
          type: object
          description: That action's settings. These ones follow a rename.
          properties:
            persona: {type: string, x-ref: persona, description: A persona.}
            project: {type: string, x-ref: project, description: A project.}
            tool: {type: string, x-ref: tool, description: A tool.}
  unattended:
    type: boolean
    x-authority: true
    x-approval: true
    description: Answers its ordinary holds with yes, as --yes does.
  allow:
    type: array
    uniqueItems: true
    items: {type: string, enum: [private, secrets, unconfined]}
    x-authority: true
    x-approval: true
    description: What else needs no hold, as with --allow.
  max_per_minute:
    type: integer
    minimum: 1
    maximum: 1000
    x-authority: true
    x-approval: true
    description: Firings past this many are cut off as a storm. Empty means 60.
  stopped:
    type: boolean
    x-authority: true
    x-approval: true
    description: Kept, but not armed.
