title: Weather
tools:
  - name: weather
    consequence: routine
    description: >-
      Read the weather now, and the forecast. With no arguments it is for the operator's town, so do
      not ask where they are first.
    parameters:
      type: object
      additionalProperties: false
      properties:
        town: {type: string, maxLength: 200, description: 'Such as "Paris, Texas".'}
        latitude: {type: number, minimum: -90, maximum: 90}
        longitude: {type: number, minimum: -180, maximum: 180}
        days: {type: integer, minimum: 1, maximum: 16}
