# The page tools of the catalogue tabs. The build gives each row of `tabs` the briefing and the five
# tools below, with each {key} replaced by that key of the row. `fields` is what an agent may set.
briefing: |
  The operator sees the {types}: {about}
  Edits go to the selected one's draft. Read it first, and call save_{type} once, at the end.
  {advice}
tools:
  - name: list_{types}
    consequence: routine
    description: List the {types} that can be edited, marking the selected one.
    parameters:
      type: object
      additionalProperties: false
      properties:
        query: {type: string, description: Part of a name or description.}

  - name: get_{type}
    consequence: routine
    description: Read one {type} as it is drafted now.
    parameters:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: The selected one by default.}

  - name: select_{type}
    consequence: routine
    description: Choose which {type} is being edited.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}

  - name: set_{type}_field
    consequence: routine
    description: Replace one whole field in the selected {type}'s draft.
    parameters:
      type: object
      required: [field, value]
      additionalProperties: false
      properties:
        field: {type: string, enum: "{fields}"}
        value: {description: '"" clears the field.'}

  - name: save_{type}
    consequence: consequential
    description: Save the selected {type}'s draft. Waits for the operator's yes.
    parameters: {type: object, properties: {}, additionalProperties: false}

tabs:
  - type: functioncall
    types: functioncalls
    scope: ai:tools
    title: Tools tab
    opened_by: Alt+3 in the HUD, or `levi call --page functioncall/NAME`
    about: tools of their own, each a contract and an executor.
    advice: |-
      executor is {kind, ref, config}; read a functioncall of that kind for its shape.
      Only the operator creates, renames and deletes them.
    fields: [description, parameters, consequence, executor]

  - type: skill
    types: skills
    scope: ai:skills
    title: Skills tab
    opened_by: Alt+4 in the HUD, or `levi call --page skill/NAME`
    about: instructions that a model loads when their description fits.
    advice: |-
      Only the operator creates, renames and deletes them.
    fields: [description, body, "off"]

  - type: service
    types: services
    scope: ai:services
    title: Services tab
    opened_by: Alt+5 in the HUD, or `levi call --page service/NAME`
    about: MCP servers, each with a command or a url.
    advice: |-
      Never write a secret: name it as ${VARIABLE}.
      Only the operator creates, renames and deletes them.
    fields: [description, command, env, url, headers, protocol, routine, timeout, retired]

  - type: toolbank
    types: toolbanks
    scope: ai:toolbanks
    title: Toolbanks tab
    opened_by: Alt+6 in the HUD, or `levi call --page toolbank/NAME`
    about: named groups of tools that personas are given.
    advice: |-
      SERVICE.* names every tool of a service.
      Only the operator creates, renames and deletes them.
    fields: [description, tools]

  - type: provider
    types: providers
    scope: ai:providers
    title: Providers tab
    opened_by: Alt+7 in the HUD, or `levi call --page provider/NAME`
    about: model servers, and where their keys come from.
    advice: |-
      Never write a key: key_env names the variable that holds it.
      Only the operator creates, renames and deletes them.
    fields: [description, kind, base_url, key_env, key_command, model, context, max_output,
             tools, sampling, price_input, price_output, price_cache_read, price_cache_write,
             models, retired]

  - type: project
    types: projects
    scope: ai:projects
    title: Projects tab
    opened_by: Alt+8 in the HUD, or `levi call --page project/NAME`
    about: folders that the coding agent works in. `memory` opens every run.
    advice: |-
      A change to path, shell or network counts only once the operator confirms it.
      Only the operator creates, renames and deletes them, and starts runs.
    fields: [description, kind, path, persona, shell, network, memory]

  - type: automation
    types: automations
    scope: ai:automation
    title: Automation tab
    opened_by: Alt+0 in the HUD, or `levi call --page automation/NAME`
    about: each is a trigger {type, props} and a list of actions {type, props}.
    advice: |-
      get_automation also lists the types and their props. Text may hold {event.NAME} and {result.NAME}.
      Saving one arms it.
      Only the operator creates, renames and deletes them.
    fields: [description, runtime, trigger, actions, stopped]

  - type: watch
    types: watches
    scope: ai:watches
    title: Watches tab
    opened_by: Ctrl+P, then Watches, in the HUD, or `levi call --page watch/NAME`
    about: each is red while `metric op threshold` holds in `levi serve`.
    advice: |-
      A watch's planner is the persona that is offered levers when it turns red.
      Only the operator creates, renames and deletes them.
    fields: [description, metric, op, threshold, planner, settle, stopped]

  - type: app
    types: apps
    scope: ai:apps
    title: Apps tab
    opened_by: Ctrl+P, then "Apps", in the HUD, or `levi call --page app/NAME`
    about: programs that may call levi serve, and what each is granted.
    advice: |-
      A permission is adapters:TOOL, personas:NAME, db:COLLECTION or db:COLLECTION:read.
      Only the operator creates, renames and deletes them, and handles their keys.
    fields: [description, permissions, actions]
