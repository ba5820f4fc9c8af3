title: Time
tools:
  - name: time.now
    consequence: routine
    description: Read the date and time, in UTC and in the operator's zone.
    parameters: {type: object, properties: {}, additionalProperties: false}

  - name: time.add
    consequence: routine
    description: Add to a time, or with negatives go back. Also gives a date's weekday.
    parameters:
      type: object
      additionalProperties: false
      properties:
        time: {type: string, description: ISO 8601. Default now.}
        months: {type: integer, minimum: -12000, maximum: 12000}
        days: {type: integer, minimum: -400000, maximum: 400000}
        hours: {type: number, minimum: -1000000, maximum: 1000000}
        minutes: {type: number, minimum: -1000000, maximum: 1000000}

  - name: time.between
    consequence: routine
    description: Measure from one ISO 8601 time to another. Either defaults to now.
    parameters:
      type: object
      additionalProperties: false
      properties:
        from: {type: string}
        to: {type: string}

  - name: time.wait
    consequence: routine
    description: Wait before going on.
    parameters:
      type: object
      required: [seconds]
      additionalProperties: false
      properties:
        seconds: {type: number, minimum: 0, maximum: 300}
