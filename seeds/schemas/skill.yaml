description: Instructions and files that a model loads when it needs them.
type: object
required: [type, name]
additionalProperties: false
properties:
  type: {type: string, enum: [skill]}
  name:
    type: string
    format: name
    minLength: 1
    maxLength: 128
    description: What personas and the model call it.
  description:
    type: string
    maxLength: 8192
    description: When to use it. The model sees this before it loads the rest.
  body:
    type: string
    default: ""
    description: The instructions, in Markdown.
  files:
    type: array
    x-key: path
    description: Bundled files, which the model reads on demand.
    items:
      type: object
      required: [path]
      additionalProperties: false
      properties:
        path: {type: string, format: line, minLength: 1}
        text: {type: string}
        base64: {type: string}
        executable: {type: boolean}
  off:
    type: boolean
    description: Switches off every skill of this name, in any layer.
  extras:
    type: object
    description: By format, the keys of an imported file that have no field here. Export writes them back.
