description: A model server, and how to get its key.
type: object
required: [type, name]
additionalProperties: false
properties:
  type: {type: string, enum: [provider]}
  name:
    type: string
    format: name
    minLength: 1
    maxLength: 128
    description: What personas call it.
  description:
    type: string
    description: A note to yourself.
  kind:
    type: string
    default: compatible
    enum: [openai, anthropic, gemini, ollama, openrouter, compatible, echo]
    x-authority: true
    x-approval: true
    description: The protocol that it speaks.
  base_url:
    type: string
    format: line
    x-authority: true
    x-approval: true
    description: Its address. Empty uses the kind's own.
  key_env:
    type: string
    format: variable
    x-authority: true
    x-approval: true
    description: The environment variable that holds the key.
  key_command:
    type: array
    items: {type: string}
    x-authority: true
    x-approval: true
    description: A command that prints the key, as a list of arguments.
  model:
    type: string
    format: line
    description: Empty uses the first in the server's list.
