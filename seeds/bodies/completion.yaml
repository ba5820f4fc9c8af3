# OpenAI's clients send null for what is not set, and fields that are newer than this list.
type: object
required: [model, messages]
properties:
  model: {type: string, description: A persona that the app was granted.}
  messages:
    type: array
    minItems: 1
    maxItems: 10000
    description: The whole conversation so far, in OpenAI's shape.
  stream: {type: [boolean, "null"]}
  stream_options:
    type: [object, "null"]
    properties:
      include_usage: {type: [boolean, "null"]}
  temperature: {type: [number, "null"], minimum: 0, maximum: 2}
  top_p: {type: [number, "null"], minimum: 0, maximum: 1}
  max_completion_tokens:
    type: [integer, "null"]
    minimum: 1
    maximum: 10000000
    description: For each reply of the model. The persona's own max_tokens stays the most.
  max_tokens:
    type: [integer, "null"]
    minimum: 1
    maximum: 10000000
    description: The older name of max_completion_tokens.
  stop:
    type: [string, array, "null"]
    maxLength: 256
    maxItems: 16
    items: {type: string, maxLength: 256}
    description: Text before which the answer ends.
  tools:
    type: [array, "null"]
    maxItems: 128
    description: Tools that the client runs itself, under the persona's policy.
    items:
      type: object
      required: [function]
      properties:
        function:
          type: object
          required: [name]
          properties:
            name: {type: string, pattern: "^[A-Za-z_][A-Za-z0-9_-]*$", maxLength: 64}
            parameters:
              type: [object, "null"]
              properties:
                type: {enum: [object]}
                properties: {type: object}
