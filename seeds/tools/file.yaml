title: Files
tools:
  - name: read_file
    consequence: routine
    description: Read a text file in the project. A long one comes in parts.
    parameters:
      type: object
      required: [path]
      additionalProperties: false
      properties:
        path: {type: string}
        offset: {type: integer, minimum: 1, description: 'First line, from 1.'}
        limit: {type: integer, minimum: 1, description: Most lines.}
        column: {type: integer, minimum: 1, description: To go on in a line that was cut.}

  - name: write_file
    consequence: consequential
    description: Create a file and its folders, or replace the whole of one that you have read.
    parameters:
      type: object
      required: [path, content]
      additionalProperties: false
      properties:
        path: {type: string}
        content: {type: string}

  - name: edit_file
    consequence: consequential
    description: Replace old_string, which must occur exactly once in the file, with new_string.
    parameters:
      type: object
      required: [path, old_string, new_string]
      additionalProperties: false
      properties:
        path: {type: string}
        old_string: {type: string}
        new_string: {type: string}
