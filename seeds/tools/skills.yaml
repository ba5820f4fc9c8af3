title: Skills
tools:
  - name: load_skill
    consequence: routine
    description: Read one of your skills, or a file bundled with it.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
        file: {type: string, description: A path from its list of files.}
        offset: {type: integer, minimum: 0, description: The next_offset of a long text.}
