type: array
uniqueItems: true
description: Messages to try it with, and what a good reply does.
items:
  type: object
  required: [ask]
  additionalProperties: false
  properties:
    name: {type: string, format: line, description: What reports call it. Empty uses the message.}
    history:
      type: array
      description: Turns before the message, each a user text and an assistant text.
      items:
        type: object
        required: [user, assistant]
        additionalProperties: false
        properties:
          user: {type: string, minLength: 1}
          assistant: {type: string, minLength: 1}
    ask: {type: string, minLength: 1, description: The message.}
    results:
      type: object
      additionalProperties: {type: string}
      description: What each tool answers, by name. No tool is ever run.
    expect:
      type: object
      additionalProperties: false
      description: All of these must hold.
      properties:
        contains: {type: [string, array], items: {type: string, minLength: 1}}
        not_contains: {type: [string, array], items: {type: string, minLength: 1}}
        regex: {type: [string, array], items: {type: string, minLength: 1}}
        json_schema: {type: object}
        calls: {type: [string, array], x-ref: tool, items: {type: string, minLength: 1, x-ref: tool}}
        not_calls: {type: [string, array], x-ref: tool, items: {type: string, minLength: 1, x-ref: tool}}
        max_tokens: {type: integer, minimum: 1}
        judge: {type: string}
