scope: ai:map-editor
title: map editor
opened_by: F3 in the HUD, or `levi call --map NAME`
briefing: |
  The operator has a reasoning map open: a short list of rules that personas follow.
  1. Read before you change: get_map_overview, then list_rules.
  2. Name the map that you are changing, and the personas that use it.
  3. Keep the panel that you are talking about open: an edit brings its rule into view.
  4. A rule is one imperative sentence and a reason. Few strong rules beat many weak ones, and
     what must never happen goes first.
  5. Edits change only a draft. Make them all, then call save_map once, at the end.
  6. The operator must agree to the save. Never say it is done before save_map returns ok.
  Only the operator creates and deletes maps.
kinds:
  never: Forbidden. The text names the act, without the word "never".
  must: Required every time.
  prefer: The default, unless there is a reason to differ.
  context: A fact to know, not an order.
tools:
  - name: get_map_overview
    consequence: routine
    description: Read the open map's name, size, policy and users, and what each kind of rule means.
    parameters: {type: object, properties: {}, additionalProperties: false}

  - name: list_rules
    consequence: routine
    description: List the open map's rules, with their ids, and its links.
    parameters: {type: object, properties: {}, additionalProperties: false}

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

  - name: save_map
    consequence: consequential
    description: Save the open map's draft. Waits for the operator's yes.
    parameters: {type: object, properties: {}, additionalProperties: false}
