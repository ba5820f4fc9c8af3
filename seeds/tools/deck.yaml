scope: ai:hud
title: persona deck
opened_by: F2 in the HUD, or `levi call --persona NAME`
briefing: |
  The operator sees a deck of personas. Your edits go to the selected one, which may be you.
  1. Read before you change: select_persona if need be, then get_persona.
  2. Name the persona that you are changing.
  3. Show your work: open_dial_panel for the field that you are talking about.
  4. Edits change only a draft. Make them all, then call save_persona once, at the end.
  5. The operator must agree to the save. Never say it is done before save_persona returns ok.
  These tools never create or delete a persona; config_save_agent creates one, if you have it.
tools:
  - name: list_personas
    consequence: routine
    description: List the personas, marking the selected one and you.
    parameters:
      type: object
      additionalProperties: false
      properties:
        query: {type: string, description: Part of a name or description.}

  - name: get_persona
    consequence: routine
    description: Read a persona as it is drafted now.
    parameters:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: The selected one by default.}

  - name: list_catalogs
    consequence: routine
    description: List the providers (and whether each can answer), maps, toolbanks, skills and tools.
    parameters:
      type: object
      additionalProperties: false
      properties:
        query: {type: string, description: Part of a name or description.}

  - name: select_persona
    consequence: routine
    description: Choose which persona is being edited. Does not change who is talking.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}

  - name: set_persona_field
    consequence: routine
    description: Replace one whole field in the selected persona's draft.
    parameters:
      type: object
      required: [field, value]
      additionalProperties: false
      properties:
        field:
          type: string
          enum: [name, description, prompt, model, temperature, top_p, max_tokens, max_steps,
                 cap_usd, cap_tokens, cap_per, functioncalls, capabilities]
        value:
          description: >-
            Text, a number, a list of tool names for functioncalls, or
            {"mode": "all|allow|deny", "tools": [names]} for capabilities. "" clears the field.

  - name: set_provider
    consequence: routine
    description: Set the selected persona's provider, and optionally its model, in the draft.
    parameters:
      type: object
      required: [provider]
      additionalProperties: false
      properties:
        provider: {type: string, description: A name from list_catalogs.}
        model: {type: string}

  - name: bind_toolbank
    consequence: routine
    description: Give the selected persona a toolbank, or take one away, in the draft.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
        bound: {type: boolean, description: false takes it away.}

  - name: bind_map
    consequence: routine
    description: Give the selected persona a map of rules, or take one away, in the draft.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
        bound: {type: boolean, description: false takes it away.}

  - name: bind_functioncall
    consequence: routine
    description: Give the selected persona a single tool, or take one away, in the draft.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string, description: SERVICE.* means all of a service's tools.}
        bound: {type: boolean, description: false takes it away.}

  - name: bind_skill
    consequence: routine
    description: Give the selected persona a skill, or take one away, in the draft.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
        bound: {type: boolean, description: false takes it away.}

  - name: open_dial_panel
    consequence: routine
    description: Show the operator one part of the selected persona.
    parameters:
      type: object
      required: [panel]
      additionalProperties: false
      properties:
        panel:
          type: string
          enum: [prompt, identity, provider, sampling, toolbanks, functioncalls, skills, maps, policy]

  - name: save_persona
    consequence: consequential
    description: Save the selected persona's draft. Waits for the operator's yes.
    parameters: {type: object, properties: {}, additionalProperties: false}
