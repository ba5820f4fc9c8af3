title: Watches
tools:
  - name: watches
    tells_of: [watches, services, providers, personas]
    consequence: routine
    description: Read each metric of `levi serve` and what is behind it, whether each watch is red or green, and the latest lever pulls.
    parameters: {type: object, properties: {}, additionalProperties: false}

  - name: add-watch
    tells_of: [watches]
    consequence: consequential
    description: Propose a watch, which is red while `metric op threshold` holds. So name the bad state, as in bodies_dormant > 0 or door_p95_ms > 1000. The operator is asked, so just call it.
    parameters:
      type: object
      required: [name, metric, op, threshold]
      additionalProperties: false
      properties:
        name: {type: string, description: Short and in lower case.}
        metric:
          type: string
          description: A body is an MCP server, a mind is a provider, and spend is today's dollars.
          enum: {rows: metrics}
        op: {type: string, enum: [">", ">=", "<", "<=", "=="]}
        threshold: {type: number}
