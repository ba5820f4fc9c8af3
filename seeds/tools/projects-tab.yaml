scope: ai:projects
title: Projects tab
opened_by: Alt+8 in the HUD, or `levi call --page project/NAME`
briefing: |
  The operator sees the projects: folders that the coding agent works in. `memory` opens every run.
  Edits go to the selected one's draft. Read it first, and call save_project once, at the end.
  A change to path, shell or network counts only once the operator confirms it.
  Only the operator creates, renames and deletes them, and starts runs.
tools:
  - name: list_projects
    consequence: routine
    description: List the projects that can be edited, marking the selected one.
    parameters:
      type: object
      additionalProperties: false
      properties:
        query: {type: string, description: Part of a name or description.}

  - name: get_project
    consequence: routine
    description: Read a project as it is drafted now.
    parameters:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: The selected one by default.}

  - name: select_project
    consequence: routine
    description: Choose which project is being edited.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}

  - name: set_project_field
    consequence: routine
    description: Replace one whole field in the selected project's draft.
    parameters:
      type: object
      required: [field, value]
      additionalProperties: false
      properties:
        field:
          type: string
          enum: [description, kind, path, persona, shell, network, memory]
        value: {description: '"" clears the field.'}

  - name: save_project
    consequence: consequential
    description: Save the selected project's draft. Waits for the operator's yes.
    parameters: {type: object, properties: {}, additionalProperties: false}
