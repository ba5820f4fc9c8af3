description: A task for the coding agent.
type: object
required: [message]
additionalProperties: false
properties:
  project: {type: string, description: Where it works. A conversation has its own.}
  message: {type: string}
  persona: {type: string, description: In place of the project's.}
  conversation: {type: integer, minimum: 1, description: One of the app's own to go on in.}
