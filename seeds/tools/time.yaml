title: Time
tools:
  - name: time.now
    consequence: routine
    description: Read the date and time, in UTC and in the operator's zone.
    parameters: {type: object, properties: {}, additionalProperties: false}

  - name: time.wait
    consequence: routine
    description: Wait before going on.
    parameters:
      type: object
      required: [seconds]
      additionalProperties: false
      properties:
        seconds: {type: number, minimum: 0, maximum: 300}
