scope: ai:watches
title: Watches tab
opened_by: Ctrl+P, then Watches, in the HUD, or `levi call --page watch/NAME`
briefing: |
  The operator sees the watches: each is red while `metric op threshold` holds in `levi serve`.
  Edits go to the selected one's draft. Read it first, and call save_watch once, at the end.
  A watch's planner is the persona that is offered levers when it turns red.
  Only the operator creates, renames and deletes them.
tools:
  - name: list_watches
    consequence: routine
    description: List the watches that can be edited, marking the selected one.
    parameters:
      type: object
      additionalProperties: false
      properties:
        query: {type: string, description: Part of a name or description.}

  - name: get_watch
    consequence: routine
    description: Read a watch as it is drafted now.
    parameters:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: The selected one by default.}

  - name: select_watch
    consequence: routine
    description: Choose which watch is being edited.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}

  - name: set_watch_field
    consequence: routine
    description: Replace one whole field in the selected watch's draft.
    parameters:
      type: object
      required: [field, value]
      additionalProperties: false
      properties:
        field:
          type: string
          enum: [description, metric, op, threshold, planner, settle, stopped]
        value: {description: '"" clears the field.'}

  - name: save_watch
    consequence: consequential
    description: Save the selected watch's draft. Waits for the operator's yes.
    parameters: {type: object, properties: {}, additionalProperties: false}
