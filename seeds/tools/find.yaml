title: Finding files
tools:
  - name: list_files
    consequence: routine
    description: List the project's files, except those that git ignores.
    parameters:
      type: object
      additionalProperties: false
      properties:
        path: {type: string, description: A folder. Default the whole project.}
        glob: {type: string, maxLength: 1000, description: "Such as *.{c,h} or src/**/test_*."}
        depth: {type: integer, minimum: 1, maximum: 128, description: 1 shows only the folder's own files and folders.}
        limit: {type: integer, minimum: 1, maximum: 5000, description: Default 500.}

  - name: search_files
    consequence: routine
    description: Find matching lines in the project's text files, as path:line:text.
    parameters:
      type: object
      required: [pattern]
      additionalProperties: false
      properties:
        pattern: {type: string, minLength: 1, maxLength: 4000, description: A regular expression (PCRE).}
        literal: {type: boolean, description: Take the pattern as plain text.}
        ignore_case: {type: boolean}
        path: {type: string, description: A folder or file. Default the whole project.}
        glob: {type: string, maxLength: 1000, description: "Such as *.{c,h}."}
        context: {type: integer, minimum: 0, maximum: 10, description: Lines around each match.}
        names_only: {type: boolean}
        limit: {type: integer, minimum: 1, maximum: 1000, description: Default 100.}
