scope: ai:services
title: Services tab
opened_by: Alt+5 in the HUD, or `levi call --page service/NAME`
briefing: |
  The operator sees the services: MCP servers, each with a command or a url.
  Edits go to the selected one's draft. Read it first, and call save_service once, at the end.
  Never write a secret: name it as ${VARIABLE}.
  Only the operator creates, renames and deletes them.
tools:
  - name: list_services
    consequence: routine
    description: List the services that can be edited, marking the selected one.
    parameters:
      type: object
      additionalProperties: false
      properties:
        query: {type: string, description: Part of a name or description.}

  - name: get_service
    consequence: routine
    description: Read a service as it is drafted now.
    parameters:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: The selected one by default.}

  - name: select_service
    consequence: routine
    description: Choose which service is being edited.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}

  - name: set_service_field
    consequence: routine
    description: Replace one whole field in the selected service's draft.
    parameters:
      type: object
      required: [field, value]
      additionalProperties: false
      properties:
        field:
          type: string
          enum: [description, command, env, url, headers, protocol, routine, timeout, retired]
        value: {description: '"" clears the field.'}

  - name: save_service
    consequence: consequential
    description: Save the selected service's draft. Waits for the operator's yes.
    parameters: {type: object, properties: {}, additionalProperties: false}
