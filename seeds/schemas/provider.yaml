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
    enum: {rows: provider kinds}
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
    # A price belongs to this model, so moving it to another is a change of price.
    x-authority: price_input
    x-approval: price_input
    description: Empty uses the first in the server's list.
  context:
    type: integer
    minimum: 1
    maximum: 1000000000
    description: Its model's context window, in tokens. Empty looks it up.
  max_output:
    type: integer
    minimum: 1
    maximum: 1000000000
    description: Its model's longest reply, in tokens. Empty looks it up.
  tools:
    type: string
    enum: [supported, unsupported]
    description: Whether its model can call tools. Empty looks it up.
  sampling:
    type: string
    enum: [supported, unsupported]
    description: Whether its model takes temperature and top_p. Empty looks it up.
  price_input:
    type: number
    minimum: 0
    maximum: 1000000
    x-authority: true
    x-approval: true
    description: Dollars for a million tokens sent. Counts only with price_output.
  price_output:
    type: number
    minimum: 0
    maximum: 1000000
    x-authority: true
    x-approval: true
    description: Dollars for a million tokens received. Counts only with price_input.
  price_cache_read:
    type: number
    minimum: 0
    maximum: 1000000
    x-authority: true
    x-approval: true
    description: Dollars for a million tokens read from the cache. Empty uses price_input.
  price_cache_write:
    type: number
    minimum: 0
    maximum: 1000000
    x-authority: true
    x-approval: true
    description: Dollars for a million tokens put into the cache. Empty uses price_input.
  models:
    type: array
    x-key: id
    description: The same facts for its other models, each with an id.
    items:
      type: object
      required: [id]
      additionalProperties: false
      properties:
        id: {type: string, format: line, minLength: 1}
        context: {type: integer, minimum: 1, maximum: 1000000000}
        max_output: {type: integer, minimum: 1, maximum: 1000000000}
        tools: {type: string, enum: [supported, unsupported]}
        sampling: {type: string, enum: [supported, unsupported]}
        price_input: {type: number, minimum: 0, maximum: 1000000, x-authority: true, x-approval: true}
        price_output: {type: number, minimum: 0, maximum: 1000000, x-authority: true, x-approval: true}
        price_cache_read: {type: number, minimum: 0, maximum: 1000000, x-authority: true, x-approval: true}
        price_cache_write: {type: number, minimum: 0, maximum: 1000000, x-authority: true, x-approval: true}
  retired:
    type: boolean
    x-authority: true
    description: Kept, but never used. auto passes over it.
