description: A message that starts a turn, or the results that a paused turn waits for.
type: object
additionalProperties: false
properties:
  persona: {type: string, description: Who answers. A conversation has its own.}
  message: {type: string}
  conversation: {type: integer, minimum: 1, description: One of the app's own to go on in.}
  capabilities:
    type: array
    maxItems: 128
    description: Tools that the caller runs itself. Sent with results, they replace the turn's.
    items:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string, pattern: "^[A-Za-z_][A-Za-z0-9_-]*$", maxLength: 64}
        description: {type: string}
        parameters:
          type: object
          description: The JSON Schema of its arguments.
          properties:
            type: {enum: [object]}
            properties: {type: object}
  expiresIn:
    type: number
    exclusiveMinimum: 0
    maximum: 3600
    description: How many seconds each pause may last; 600 unless it is given.
  turnId: {type: string, description: The paused turn to resume.}
  toolResults:
    type: array
    maxItems: 128
    description: One for each of its clientToolCalls, with either a result or an error.
    items:
      type: object
      required: [id]
      additionalProperties: false
      properties:
        id: {type: string}
        result: {description: Any JSON value.}
        error: {type: string, minLength: 1}
