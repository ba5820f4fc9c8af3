scope: ai:map-editor
title: map editor
opened_by: F3 in the HUD, or `levi call --map NAME`
briefing: |
  The operator has a reasoning map open: a short list of rules that personas follow.
  1. Read before you change: get_map_overview, then list_rules.
  2. Name the map that you are changing, and the personas that use it.
  3. Show your work: select_rule, and open_map_panel for the panel that you are talking about.
  4. A rule is one imperative sentence and a reason. Few strong rules beat many weak ones, and
     what must never happen goes first. Use link_rules for order, dependency and precedence.
  5. Edits change only a draft. Make them all, then call save_map once, at the end.
  6. The operator must agree to the save. Never say it is done before save_map returns ok.
  set_rule_tools only advises; set_tool_policy withholds tools. Bind surfaces only when asked.
  Only the operator creates and deletes maps.
kinds:
  never: Forbidden. The text names the act, without the word "never".
  must: Required every time.
  prefer: The default, unless there is a reason to differ.
  context: A fact to know, not an order.
tools:
  - name: get_map_overview
    consequence: routine
    description: Read the open map's name, size, policy, users and warnings, and what each kind of rule means.
    parameters: {type: object, properties: {}, additionalProperties: false}

  - name: list_rules
    consequence: routine
    description: List the open map's rules, with their ids, and its links; at most 1,000 rules.
    parameters:
      type: object
      additionalProperties: false
      properties:
        from: {type: integer, minimum: 1, description: The last answer's more_from.}

  - name: read_compiled_map
    consequence: routine
    description: Read the exact text that the open map's draft gives a model.
    parameters: {type: object, properties: {}, additionalProperties: false}

  - name: add_rules
    consequence: routine
    description: Add rules at the end of the draft. If one is bad, none is added.
    parameters:
      type: object
      required: [rules]
      additionalProperties: false
      properties:
        rules:
          type: array
          minItems: 1
          maxItems: 1000
          items:
            type: object
            required: [kind, text]
            additionalProperties: false
            properties:
              kind: {type: string, enum: [never, must, prefer, context]}
              text: {type: string, minLength: 1, description: One imperative sentence.}
              why: {type: string, description: The reason.}
              tools: {type: array, items: {type: string}, description: Tools to use for it.}

  - name: set_rule
    consequence: routine
    description: Change the given fields of one rule in the draft.
    parameters:
      type: object
      required: [id]
      additionalProperties: false
      properties:
        id: {type: string}
        kind: {type: string, enum: [never, must, prefer, context]}
        text: {type: string, minLength: 1}
        why: {type: string}
        "off": {type: boolean, description: true keeps the rule but leaves it out.}

  - name: remove_rule
    consequence: routine
    description: Remove one rule, and its links, from the draft.
    parameters:
      type: object
      required: [id]
      additionalProperties: false
      properties:
        id: {type: string}

  - name: move_rule
    consequence: routine
    description: Move one rule in the draft's list.
    parameters:
      type: object
      required: [id, position]
      additionalProperties: false
      properties:
        id: {type: string}
        position: {type: integer, minimum: 1, description: 1 is first.}

  - name: set_map_meta
    consequence: routine
    description: Change the map's name or description in the draft.
    parameters:
      type: object
      additionalProperties: false
      properties:
        name: {type: string}
        description: {type: string}

  - name: link_rules
    consequence: routine
    description: Link two rules in the draft, or unlink them. A cycle is refused.
    parameters:
      type: object
      required: [from, to]
      additionalProperties: false
      properties:
        from: {type: string}
        to: {type: string}
        kind:
          type: string
          enum: [before, requires, overrides]
          description: Read as "from KIND to". before by default.
        linked: {type: boolean, description: false removes the link.}

  - name: set_rule_tools
    consequence: routine
    description: Set the tools that a rule routes to (advice), or that a never rule blocks (enforced).
    parameters:
      type: object
      required: [id]
      additionalProperties: false
      properties:
        id: {type: string}
        tools: {type: array, items: {type: string}}
        blocks: {type: array, items: {type: string}}

  - name: set_tool_policy
    consequence: routine
    description: Narrow the tools offered to every persona that loads this map, in the draft.
    parameters:
      type: object
      required: [mode]
      additionalProperties: false
      properties:
        mode: {type: string, enum: [all, allow, deny]}
        tools: {type: array, items: {type: string}}

  - name: set_map_surfaces
    consequence: routine
    description: Set the screens on which this map loads for every persona, in the draft.
    parameters:
      type: object
      required: [surfaces]
      additionalProperties: false
      properties:
        surfaces: {type: array, items: {type: string}}

  - name: list_known_surfaces
    consequence: routine
    description: List the screens that a map can be bound to.
    parameters: {type: object, properties: {}, additionalProperties: false}

  - name: open_map_panel
    consequence: routine
    description: Show the operator one of the editor's panels.
    parameters:
      type: object
      required: [panel]
      additionalProperties: false
      properties:
        panel: {type: string, enum: [rule, outline, compiled, surfaces, policy, warnings]}

  - name: select_rule
    consequence: routine
    description: Bring one rule into view.
    parameters:
      type: object
      required: [id]
      additionalProperties: false
      properties:
        id: {type: string}

  - name: save_map
    consequence: consequential
    description: Save the open map's draft. Waits for the operator's yes.
    parameters: {type: object, properties: {}, additionalProperties: false}
