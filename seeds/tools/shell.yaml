title: Shell
tools:
  - name: run_shell
    consequence: consequential
    description: >-
      Run a shell command in the project's folder, with no input. Gives its exit status and output.
      Nothing outlives it. Undo does not cover it, so edit with the file tools.
    parameters:
      type: object
      required: [command]
      additionalProperties: false
      properties:
        command: {type: string, minLength: 1, maxLength: 16000}
        timeout: {type: number, minimum: 0.1, maximum: 3600, description: Seconds. Default 120.}
        secrets: {type: boolean, description: Ask to let it read files such as .env.}
