scope: ai:skills
title: Skills tab
opened_by: Alt+4 in the HUD, or `levi call --page skill/NAME`
briefing: |
  The operator sees the skills: instructions that a model loads when their description fits.
  Edits go to the selected one's draft. Read it first, and call save_skill once, at the end.
  Only the operator creates, renames and deletes them.
tools:
  - name: list_skills
    consequence: routine
    description: List the skills that can be edited, marking the selected one.
    parameters:
      type: object
      additionalProperties: false
      properties:
        query: {type: string, description: Part of a name or description.}

  - name: get_skill
    consequence: routine
    description: Read a skill as it is drafted now.
    parameters:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: The selected one by default.}

  - name: select_skill
    consequence: routine
    description: Choose which skill is being edited.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}

  - name: set_skill_field
    consequence: routine
    description: Replace one whole field in the selected skill's draft.
    parameters:
      type: object
      required: [field, value]
      additionalProperties: false
      properties:
        field:
          type: string
          enum: [description, body, "off"]
        value: {description: '"" clears the field.'}

  - name: save_skill
    consequence: consequential
    description: Save the selected skill's draft. Waits for the operator's yes.
    parameters: {type: object, properties: {}, additionalProperties: false}
