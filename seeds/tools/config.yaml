title: Config
tools:
  - name: config_overview
    consequence: routine
    description: List the saved agents (personas), profiles (providers), maps, tools and skills, what is wrong with any, and the fields of their YAML.
    parameters: {type: object, properties: {}, additionalProperties: false}

  - name: config_read_agent
    consequence: routine
    description: Read a saved agent's YAML.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}

  - name: config_save_agent
    tells_of: [personas, providers, maps, toolbanks, functioncalls, skills]
    consequence: consequential
    description: Create an agent (a persona), or replace the one of that name. The operator is asked, so just call it. Add tools or other fields only if needed, from config_overview.
    parameters:
      type: object
      required: [yaml]
      additionalProperties: false
      properties:
        yaml:
          type: string
          description: "The whole document, such as:\nname: short-name\ndescription: One line\nprompt: |\n  You ..."

  - name: config_delete_agent
    tells_of: [personas]
    consequence: consequential
    description: Delete a saved agent.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}

  - name: config_read_profile
    consequence: routine
    description: Read a saved model provider's YAML.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}

  - name: config_save_profile
    tells_of: [providers]
    consequence: consequential
    description: Create a model provider, or replace the one of that name. key_env is a variable's name, never the key.
    parameters:
      type: object
      required: [yaml]
      additionalProperties: false
      properties:
        yaml:
          type: string
          description: "The whole document, such as:\nname: local\nkind: compatible\nbase_url: http://127.0.0.1:8080/v1\nkey_env: LOCAL_KEY\nmodel: qwen3"

  - name: config_read_skill
    consequence: routine
    description: Read a skill's instructions and list its files, or read one of them.
    parameters:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
        path: {type: string, description: A bundled file.}

  - name: config_save_skill
    tells_of: [skills]
    consequence: consequential
    description: Create a skill, or replace the one of that name. An agent gets it by naming it in skills.
    parameters:
      type: object
      required: [name, description, body]
      additionalProperties: false
      properties:
        name: {type: string, description: "Lower case, with hyphens."}
        description: {type: string, description: "What it does, and when to use it."}
        body: {type: string, description: "The instructions, in Markdown."}
        files:
          type: array
          description: Replaces all of its bundled files. Leave it out to keep them.
          items:
            type: object
            required: [path]
            additionalProperties: false
            properties:
              path: {type: string}
              text: {type: string, description: Leave it out to keep this file.}
