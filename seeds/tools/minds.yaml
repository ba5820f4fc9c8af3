title: Minds
tools:
  - name: minds
    tells_of: [providers, personas]
    consequence: consequential
    description: Manage model providers (minds) and spending. register (name, provider, model; the rest is optional); check one by name, or all; search their models (q, max_in_per_m); list; assign (subject, stall) and unassign (subject) set a persona's provider; fuel reads its cap; refill (subject, usd) raises it; spend; retire and restore (name); repin (name) takes the model's new price; changes. The operator is asked before any change, so just call it.
    parameters:
      type: object
      required: [action]
      additionalProperties: false
      properties:
        action:
          type: string
          enum: [register, check, search, list, assign, unassign, fuel, refill, spend, retire, restore, repin, changes]
        name: {type: string, description: The mind's short name.}
        provider: {type: string, enum: {rows: provider kinds, but: echo}}
        model: {type: string}
        base: {type: string, description: Its URL. Only compatible needs one.}
        key: {type: string, description: "An environment variable's name, never its value."}
        price_in_per_m: {type: number, minimum: 0}
        price_out_per_m: {type: number, minimum: 0}
        context: {type: integer, minimum: 1}
        q: {type: string}
        max_in_per_m: {type: number, minimum: 0}
        subject: {type: string, description: "A persona, or * for all."}
        stall: {type: string, description: The mind to assign.}
        usd: {type: number, minimum: 0.000001, maximum: 1000000}
        since: {type: string, description: "ISO 8601, or an age such as 12h or 7d."}
