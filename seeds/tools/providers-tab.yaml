scope: ai:providers
title: Providers tab
opened_by: Alt+7 in the HUD, or `levi call --page provider/NAME`
briefing: |
  The operator sees the providers: model servers, and where their keys come from.
  Edits go to the selected one's draft. Read it first, and call save_provider once, at the end.
  Never write a key: key_env names the variable that holds it.
  Only the operator creates, renames and deletes them.
tools:
  - name: list_providers
    consequence: routine
    description: List the providers that can be edited, marking the selected one.
    parameters:
      type: object
      additionalProperties: false
      properties:
        query: {type: string, description: Part of a name or description.}

  - name: get_provider
    consequence: routine
    description: Read a provider as it is drafted now.
    parameters:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: The selected one by default.}

  - name: select_provider
    consequence: routine
    description: Choose which provider is being edited.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}

  - name: set_provider_field
    consequence: routine
    description: Replace one whole field in the selected provider's draft.
    parameters:
      type: object
      required: [field, value]
      additionalProperties: false
      properties:
        field:
          type: string
          enum: [description, kind, base_url, key_env, key_command, model, context, max_output,
                 tools, sampling, price_input, price_output, price_cache_read, price_cache_write,
                 models, retired]
        value: {description: '"" clears the field.'}

  - name: save_provider
    consequence: consequential
    description: Save the selected provider's draft. Waits for the operator's yes.
    parameters: {type: object, properties: {}, additionalProperties: false}
