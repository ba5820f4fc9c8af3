description: Who answers, on which model, with which rules and tools.
type: object
required: [type, name]
additionalProperties: false
properties:
  type: {type: string, enum: [persona]}
  name:
    type: string
    format: name
    minLength: 1
    maxLength: 128
    description: What commands and other documents call it.
  description:
    type: string
    description: A line for its card. The model never sees it.
  provider:
    type: string
    default: auto
    minLength: 1
    x-ref: provider
    x-also: [auto, echo]
    x-authority: true
    description: A provider's name, auto for the first one available, or echo.
  model:
    type: string
    format: line
    description: Empty uses the provider's own.
  temperature:
    type: number
    minimum: 0
    maximum: 2
    description: From 0 to 2. Empty leaves it to the provider.
  top_p:
    type: number
    minimum: 0
    maximum: 1
    description: From 0 to 1. Empty leaves it to the provider.
  max_tokens:
    type: integer
    minimum: 1
    maximum: 10000000
    description: The longest reply. Empty leaves it to the provider.
  max_steps:
    type: integer
    minimum: 1
    maximum: 1000
    x-authority: true
    description: The most requests in one turn. Empty means 25.
  cap_usd:
    type: number
    minimum: 0
    x-authority: true
    description: The most that it may spend, in dollars. Needs the model's price.
  cap_tokens:
    type: integer
    minimum: 0
    x-authority: true
    description: The most tokens that it may use, in and out.
  cap_per:
    type: string
    enum: [total, month, day]
    x-authority: true
    description: What the caps count over. Empty means total.
  prompt:
    type: string
    default: ""
    description: The start of the system prompt.
  maps:
    type: array
    default: []
    uniqueItems: true
    items: {type: string, x-ref: map}
    x-authority: true
    description: Maps whose rules follow the prompt, in this order.
  toolbanks:
    type: array
    default: []
    uniqueItems: true
    items: {type: string, x-ref: toolbank}
    x-authority: true
    description: Groups of tools that it is offered.
  functioncalls:
    type: array
    default: []
    uniqueItems: true
    items: {type: string, format: line, x-ref: tool}
    x-authority: true
    description: Single tools that it is offered. SERVICE.* means all of a service's.
  skills:
    type: array
    default: []
    uniqueItems: true
    items: {type: string, format: line, x-ref: skill}
    x-authority: true
    description: Skills that it can load. It is told their names and descriptions.
  capabilities:
    type: object
    default: {mode: all}
    required: [mode]
    additionalProperties: false
    x-whole: true
    x-authority: true
    description: Its tool policy.
    properties:
      mode: {type: string, enum: [all, allow, deny]}
      tools:
        type: array
        uniqueItems: true
        items: {type: string, format: line, x-ref: tool}
  trials: {$ref: trials}
  extras:
    type: object
    description: By format, the keys of an imported file that have no field here. Export writes them back.
