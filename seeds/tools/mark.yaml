title: Markers
tools:
  - name: mark
    consequence: routine
    description: Set a marker of a declared kind, which fires the automations that listen for it.
    parameters:
      type: object
      required: [kind]
      additionalProperties: false
      properties:
        kind: {type: string, maxLength: 64}
        note: {type: string, maxLength: 16384, description: Handed to them as data.}
