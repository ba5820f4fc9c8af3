title: Automation
tools:
  - name: automation.triggers
    consequence: routine
    description: List the types of trigger, with the props of each.
    parameters: {type: object, properties: {}, additionalProperties: false}

  - name: automation.actions
    consequence: routine
    description: List the types of action, with the props of each.
    parameters: {type: object, properties: {}, additionalProperties: false}

  - name: automation.list
    tells_of: [automations]
    consequence: routine
    description: List the saved automations, and whether each is armed.
    parameters: {type: object, properties: {}, additionalProperties: false}

  - name: automation.fire
    tells_of: [automations]
    consequence: consequential
    description: Fire a saved automation now, whatever its trigger.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
        event: {type: object, description: "What its actions read as {event}."}

  - name: automation.rearm
    tells_of: [automations]
    consequence: routine
    description: Arm the saved automations again, retrying any that could not be armed.
    parameters: {type: object, properties: {}, additionalProperties: false}

  - name: automation.history
    tells_of: [automations]
    consequence: routine
    description: List the latest firings, newest first, and how each ended.
    parameters:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: Every automation by default.}
        limit: {type: integer, minimum: 1, maximum: 100, description: Default 20.}
