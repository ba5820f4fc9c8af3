scope: ai:automation
title: Automation tab
opened_by: Alt+0 in the HUD, or `levi call --page automation/NAME`
briefing: |
  The operator sees the automations: each is a trigger {type, props} and a list of actions {type, props}.
  Edits go to the selected one's draft. Read it first, and call save_automation once, at the end.
  get_automation also lists the types and their props. Text may hold {event.NAME} and {result.NAME}.
  Only the operator creates, renames and deletes them.
tools:
  - name: list_automations
    consequence: routine
    description: List the automations that can be edited, marking the selected one.
    parameters:
      type: object
      additionalProperties: false
      properties:
        query: {type: string, description: Part of a name or description.}

  - name: get_automation
    consequence: routine
    description: Read an automation as it is drafted now, with the triggers and actions that there are.
    parameters:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: The selected one by default.}

  - name: select_automation
    consequence: routine
    description: Choose which automation is being edited.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}

  - name: set_automation_field
    consequence: routine
    description: Replace one whole field in the selected automation's draft.
    parameters:
      type: object
      required: [field, value]
      additionalProperties: false
      properties:
        field:
          type: string
          enum: [description, runtime, trigger, actions, stopped]
        value: {description: '"" clears the field.'}

  - name: save_automation
    consequence: consequential
    description: Save the selected automation's draft, which arms it. Waits for the operator's yes.
    parameters: {type: object, properties: {}, additionalProperties: false}
