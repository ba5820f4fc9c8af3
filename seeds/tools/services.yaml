title: Services
tools:
  - name: services
    tells_of: [services]
    consequence: consequential
    description: Manage MCP servers. register (name, locator) adds one and lists its tools; check starts one by name, or all; retire and restore take a name; changes tells what changed since you last asked; list. The operator is asked before register, retire and restore, so just call it.
    parameters:
      type: object
      required: [action]
      additionalProperties: false
      properties:
        action: {type: string, enum: [register, check, retire, restore, changes, list]}
        name: {type: string, description: Short and in lower case.}
        locator: {type: string, description: Its command line or URL.}
        secrets_with:
          type: array
          description: Names of the environment variables that it needs, never their values.
          uniqueItems: true
          maxItems: 32
          items: {type: string, pattern: "^[A-Z_][A-Z0-9_]{0,126}$"}
        since: {type: string, description: "ISO 8601, or an age such as 12h or 7d."}
