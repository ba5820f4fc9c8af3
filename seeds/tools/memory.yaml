title: Memory
tools:
  - name: acquire
    consequence: routine
    description: >-
      Remember a text, word for word, under a short key. Using a key again adds a version.
    parameters:
      type: object
      required: [key, text]
      additionalProperties: false
      properties:
        key: {type: string, minLength: 1, maxLength: 128}
        text: {type: string, minLength: 1}

  - name: recall
    consequence: routine
    description: >-
      Read your memory: a record by key, or search by words and time, newest first. With no
      arguments, the latest.
    parameters:
      type: object
      additionalProperties: false
      properties:
        key: {type: string}
        version: {type: integer, minimum: 1, description: With key. The latest by default.}
        words: {type: string, maxLength: 1000, description: "All must occur, in any case."}
        since: {type: string, description: "ISO 8601, or an age such as 30m, 12h, 7d or 2w."}
        until: {type: string}
        limit: {type: integer, minimum: 1, maximum: 100}
        of: {type: string, description: Operator only.}

  - name: purge-memory
    consequence: consequential
    description: >-
      Erase every version of a record, and its copies in conversations, for good. Only hashes
      remain.
    parameters:
      type: object
      required: [key]
      additionalProperties: false
      properties:
        key: {type: string}
        of: {type: string, description: Operator only.}

  - name: seal-record
    consequence: consequential
    description: Freeze a record for good, so that it can be neither changed nor purged.
    parameters:
      type: object
      required: [key]
      additionalProperties: false
      properties:
        key: {type: string}

  - name: erase-record
    consequence: grave
    description: Purge a sealed record. It takes the operator's authenticator code.
    parameters:
      type: object
      required: [key]
      additionalProperties: false
      properties:
        key: {type: string}
        of: {type: string, description: Operator only.}
