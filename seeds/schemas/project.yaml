description: A folder that the coding agent works in.
type: object
required: [type, name]
additionalProperties: false
properties:
  type: {type: string, enum: [project]}
  name:
    type: string
    format: name
    minLength: 1
    maxLength: 128
    description: What commands call it.
  description:
    type: string
    description: A note to yourself.
  kind:
    type: string
    default: sandbox
    enum: [sandbox, local]
    x-authority: true
    description: A sandbox is a new folder that levi makes; a local one is yours.
  path:
    type: string
    format: line
    x-authority: true
    x-approval: true
    description: The folder of a local project. ~ and a relative path are made absolute.
  persona:
    type: string
    x-ref: persona
    x-authority: true
    description: Who works on it, unless a run names another.
  shell:
    type: boolean
    x-authority: true
    x-approval: true
    description: Whether the agent may ask to run commands.
  network:
    type: boolean
    x-authority: true
    x-approval: true
    description: Whether those commands can reach the network.
  toolchains:
    type: array
    items: {type: string, format: line}
    x-authority: true
    x-approval: true
    description: Folders that those commands may also read, such as ~/.rustup.
  memory:
    type: string
    default: ""
    description: The MEMORY that opens every run, before the folder's AGENTS.md.
