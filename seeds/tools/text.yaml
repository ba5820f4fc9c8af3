title: Text
tools:
  - name: text.count
    consequence: routine
    description: Count a text's characters, words and lines, and estimate its tokens.
    parameters:
      type: object
      required: [text]
      additionalProperties: false
      properties:
        text: {type: string}

  - name: text.find
    consequence: routine
    description: Count and list the matches in a text.
    parameters:
      type: object
      required: [text, pattern]
      additionalProperties: false
      properties:
        text: {type: string}
        pattern: {type: string, minLength: 1}
        regex: {type: boolean, description: The pattern is PCRE.}
        ignore_case: {type: boolean}

  - name: text.replace
    consequence: routine
    description: Replace every match in a text.
    parameters:
      type: object
      required: [text, pattern, with]
      additionalProperties: false
      properties:
        text: {type: string}
        pattern: {type: string, minLength: 1}
        with: {type: string}
        regex: {type: boolean, description: "The pattern is PCRE, and $1 is a group."}
        ignore_case: {type: boolean}

  - name: text.convert
    consequence: routine
    description: Change a text's case or encoding.
    parameters:
      type: object
      required: [text, to]
      additionalProperties: false
      properties:
        text: {type: string}
        to: {type: string, enum: [upper, lower, base64, from-base64, url, from-url]}
