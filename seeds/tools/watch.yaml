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
          enum: [asks_received, outbox_pending, oldest_outbox_age_s, bodies_alive, bodies_dormant, door_p95_ms, pool_busy, pool_waiting, minds_standing, minds_unhealthy, route_failures_1h, spend, spend_tokens]
        op: {type: string, enum: [">", ">=", "<", "<=", "=="]}
        threshold: {type: number}
