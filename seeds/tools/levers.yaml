# A lever is a tool with two more facts: the metrics that it `remedies` ("*" is any), and the
# seconds after which it `settles`. Only those that remedy a watch's metric are offered for it.
title: Levers
tools:
  - name: body.restart
    tells_of: [services]
    consequence: routine
    remedies: [bodies_dormant, bodies_alive]
    settles: 45
    description: Start an MCP server that is parked or failed to start, and forget its deaths. A working one is left alone.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string, description: The service.}
  - name: service.check
    tells_of: [services]
    consequence: routine
    remedies: ["*"]
    settles: 10
    description: Probe one MCP server now, and record how it is.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
  - name: service.restore
    tells_of: [services]
    consequence: routine
    remedies: ["*"]
    settles: 10
    description: Bring back an MCP server that a planner retired. Never one that a person retired.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
  - name: service.retire
    tells_of: [services, providers]
    consequence: consequential
    remedies: [route_failures_1h, minds_unhealthy, bodies_dormant]
    settles: 10
    description: Retire an MCP server or a mind (a model provider) that keeps failing. It is kept, and can be restored.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
        of: {type: string, enum: [service, provider], description: Needed only if both have the name.}
  - name: mind.check
    tells_of: [providers]
    consequence: routine
    remedies: [minds_unhealthy, route_failures_1h, minds_standing]
    settles: 10
    description: Probe one mind (a model provider) now, and record how it is.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
  - name: mind.restore
    tells_of: [providers]
    consequence: routine
    remedies: [minds_unhealthy, route_failures_1h, minds_standing]
    settles: 10
    description: Bring back a mind that a planner retired. Never one that a person retired.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
  - name: mind.register
    tells_of: [providers]
    consequence: consequential
    description: Add a mind, with its model and its price.
    parameters:
      type: object
      required: [name, provider]
      additionalProperties: false
      properties:
        name: {type: string}
        provider: {type: string, enum: {rows: provider kinds, but: echo}}
        model: {type: string}
        base: {type: string, description: Its URL. Only compatible needs one.}
        key: {type: string, description: "An environment variable's name, never its value."}
        price_in_per_m: {type: number, minimum: 0}
        price_out_per_m: {type: number, minimum: 0}
  - name: mind.assign
    tells_of: [providers, personas]
    consequence: consequential
    description: Put a persona on a mind.
    parameters:
      type: object
      required: [subject, stall]
      additionalProperties: false
      properties:
        subject: {type: string, description: "A persona, or * for all."}
        stall: {type: string, description: The mind.}
        model: {type: string}
  - name: mind.unassign
    tells_of: [providers, personas]
    consequence: consequential
    description: Put a persona back on the first mind that is available.
    parameters:
      type: object
      required: [subject]
      additionalProperties: false
      properties:
        subject: {type: string, description: "A persona, or * for all."}
  - name: mind.refill
    tells_of: [providers, personas]
    consequence: consequential
    description: Raise a persona's cap by some dollars.
    parameters:
      type: object
      required: [subject, usd]
      additionalProperties: false
      properties:
        subject: {type: string, description: The persona.}
        usd: {type: number, minimum: 0.000001, maximum: 1000000}
  - name: mind.repin
    tells_of: [providers]
    consequence: consequential
    description: Pin a mind to these prices, or to those that are listed now.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
        model: {type: string}
        price_in_per_m: {type: number, minimum: 0}
        price_out_per_m: {type: number, minimum: 0}
  - name: intent.stop
    tells_of: [automations, watches]
    consequence: grave
    description: Stop an automation, or a watch's standing remedy. It is kept.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
        of: {type: string, enum: [automation, watch], description: Needed only if both have the name.}
  - name: intent.restart
    tells_of: [automations, watches]
    consequence: grave
    description: Start a stopped automation, or a watch's standing remedy, again.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
        of: {type: string, enum: [automation, watch], description: Needed only if both have the name.}
  - name: join.admit
    tells_of: [apps]
    consequence: consequential
    description: Grant an app the permissions that it asks for.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
  - name: world.rehome
    consequence: consequential
    description: Copy the store and its files to a new folder, verify the copy, and mark the old store as moved.
    parameters:
      type: object
      required: [to]
      additionalProperties: false
      properties:
        to: {type: string, description: The full path of a folder that is new or empty.}
