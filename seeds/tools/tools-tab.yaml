scope: ai:tools
title: Tools tab
opened_by: Alt+3 in the HUD, or `levi call --page functioncall/NAME`
briefing: |
  The operator sees the functioncalls: tools of their own, each a contract and an executor.
  Edits go to the selected one's draft. Read it first, and call save_functioncall once, at the end.
  executor is {kind, ref, config}; read a functioncall of that kind for its shape.
  Only the operator creates, renames and deletes them.
tools:
  - name: list_functioncalls
    consequence: routine
    description: List the functioncalls that can be edited, marking the selected one.
    parameters:
      type: object
      additionalProperties: false
      properties:
        query: {type: string, description: Part of a name or description.}

  - name: get_functioncall
    consequence: routine
    description: Read a functioncall as it is drafted now.
    parameters:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: The selected one by default.}

  - name: select_functioncall
    consequence: routine
    description: Choose which functioncall is being edited.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}

  - name: set_functioncall_field
    consequence: routine
    description: Replace one whole field in the selected functioncall's draft.
    parameters:
      type: object
      required: [field, value]
      additionalProperties: false
      properties:
        field:
          type: string
          enum: [description, parameters, consequence, executor]
        value: {description: '"" clears the field.'}

  - name: save_functioncall
    consequence: consequential
    description: Save the selected functioncall's draft. Waits for the operator's yes.
    parameters: {type: object, properties: {}, additionalProperties: false}
