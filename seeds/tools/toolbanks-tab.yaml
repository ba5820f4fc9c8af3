scope: ai:toolbanks
title: Toolbanks tab
opened_by: Alt+6 in the HUD, or `levi call --page toolbank/NAME`
briefing: |
  The operator sees the toolbanks: named groups of tools that personas are given.
  Edits go to the selected one's draft. Read it first, and call save_toolbank once, at the end.
  SERVICE.* names every tool of a service.
  Only the operator creates, renames and deletes them.
tools:
  - name: list_toolbanks
    consequence: routine
    description: List the toolbanks that can be edited, marking the selected one.
    parameters:
      type: object
      additionalProperties: false
      properties:
        query: {type: string, description: Part of a name or description.}

  - name: get_toolbank
    consequence: routine
    description: Read a toolbank as it is drafted now.
    parameters:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: The selected one by default.}

  - name: select_toolbank
    consequence: routine
    description: Choose which toolbank is being edited.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}

  - name: set_toolbank_field
    consequence: routine
    description: Replace one whole field in the selected toolbank's draft.
    parameters:
      type: object
      required: [field, value]
      additionalProperties: false
      properties:
        field:
          type: string
          enum: [description, tools]
        value: {description: '"" clears the field.'}

  - name: save_toolbank
    consequence: consequential
    description: Save the selected toolbank's draft. Waits for the operator's yes.
    parameters: {type: object, properties: {}, additionalProperties: false}
