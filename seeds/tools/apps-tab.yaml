scope: ai:apps
title: Apps tab
opened_by: Ctrl+P, then "Apps", in the HUD, or `levi call --page app/NAME`
briefing: |
  The operator sees the apps: programs that may call levi serve, and what each is granted.
  Edits go to the selected one's draft. Read it first, and call save_app once, at the end.
  A permission is adapters:TOOL, personas:NAME, db:COLLECTION or db:COLLECTION:read.
  Only the operator creates, renames and deletes them, and handles their keys.
tools:
  - name: list_apps
    consequence: routine
    description: List the apps that can be edited, marking the selected one.
    parameters:
      type: object
      additionalProperties: false
      properties:
        query: {type: string, description: Part of a name or description.}

  - name: get_app
    consequence: routine
    description: Read an app as it is drafted now.
    parameters:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: The selected one by default.}

  - name: select_app
    consequence: routine
    description: Choose which app is being edited.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}

  - name: set_app_field
    consequence: routine
    description: Replace one whole field in the selected app's draft.
    parameters:
      type: object
      required: [field, value]
      additionalProperties: false
      properties:
        field:
          type: string
          enum: [description, permissions, actions]
        value: {description: '"" clears the field.'}

  - name: save_app
    consequence: consequential
    description: Save the selected app's draft. Waits for the operator's yes.
    parameters: {type: object, properties: {}, additionalProperties: false}
