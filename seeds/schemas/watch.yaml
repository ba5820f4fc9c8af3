description: An alert on one metric.
type: object
required: [type, name]
additionalProperties: false
properties:
  type: {type: string, enum: [watch]}
  name:
    type: string
    format: name
    minLength: 1
    maxLength: 128
    description: What commands call it.
  description:
    type: string
    description: A note to yourself.
  metric:
    type: string
    default: bodies_dormant
    enum: {rows: metrics}
    x-authority: true
    description: What it reads.
  op:
    type: string
    default: ">"
    enum: [">", ">=", "<", "<=", "=="]
    x-authority: true
    description: It is red while metric op threshold holds.
  threshold:
    type: number
    default: 0
    x-authority: true
    description: What the metric is compared with.
  planner:
    type: string
    x-ref: persona
    x-authority: true
    x-approval: true
    description: Who is offered the levers for its metric when it turns red.
  settle:
    type: number
    minimum: 0
    maximum: 3600
    x-authority: true
    description: Seconds to wait after a lever is pulled before it is read again. Empty means the lever's own.
  stopped:
    type: boolean
    x-authority: true
    description: It is still read, but its planner is not asked.
