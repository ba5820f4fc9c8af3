title: JSON
tools:
  - name: json.get
    consequence: routine
    description: Pick values out of JSON text.
    parameters:
      type: object
      required: [json, path]
      additionalProperties: false
      properties:
        json: {type: string}
        path: {type: string, maxLength: 1000, description: "Such as items[0].id or items[*].id."}

  - name: json.format
    consequence: routine
    description: Indent JSON text, or make it compact.
    parameters:
      type: object
      required: [json]
      additionalProperties: false
      properties:
        json: {type: string}
        compact: {type: boolean}

  - name: json.check
    consequence: routine
    description: Check that text is JSON, and that it fits a JSON Schema if one is given.
    parameters:
      type: object
      required: [json]
      additionalProperties: false
      properties:
        json: {type: string}
        schema: {type: string}
