description: A tool of your own, as a contract and the binding that runs it.
type: object
required: [type, name, executor]
additionalProperties: false
properties:
  type: {type: string, enum: [functioncall]}
  name:
    type: string
    format: name
    minLength: 1
    maxLength: 64
    description: What models, toolbanks and policies call it.
  description:
    type: string
    description: What the model is told that it does.
  parameters:
    type: object
    x-authority: true
    description: A JSON Schema for its arguments. Empty takes those of the tool in ref, or the placeholders.
  consequence:
    type: string
    enum: [routine, consequential, grave]
    x-authority: true
    x-approval: true
    description: Empty means consequential, or that of the tool in ref.
  executor:
    type: object
    required: [kind]
    additionalProperties: false
    x-whole: true
    x-authority: true
    x-approval: true
    x-ref-by:
      kind:
        action:
          properties:
            config:
              properties:
                type: {x-ref: action} # also tells the registry that the tool below is no `ref`
                props:
                  properties: {persona: {x-ref: persona}, project: {x-ref: project}, tool: {x-ref: tool}}
    description: What runs it.
    properties:
      kind:
        type: string
        enum: [adapter, http, integration, command, action, mcp-tool, client]
        description: The kinds that can run here.
      ref:
        type: string
        format: line
        x-ref: tool
        description: The tool that an adapter, mcp-tool or client stands for.
      config:
        type: object
        description: The request, command or action; with a ref, the arguments that are fixed.
