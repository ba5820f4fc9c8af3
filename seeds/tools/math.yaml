title: Arithmetic
tools:
  - name: math.eval
    consequence: routine
    description: >-
      Work out an expression: + - * / % ^, pi, e, sqrt, abs, round(x, places), floor, ceil, min,
      max, exp, ln, log(x, base), and trigonometry in radians.
    parameters:
      type: object
      required: [expression]
      additionalProperties: false
      properties:
        expression: {type: string, maxLength: 10000}
