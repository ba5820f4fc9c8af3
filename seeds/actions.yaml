# What an automation can do. Each row is bound by its type to a file in
# capabilities/automation/actions. `blank` fits `props`. Only a prop with x-template may hold
# placeholders, and a functioncall that leaves out the one in `open` takes it from its caller.
actions:
  - type: notify
    description: Show a line in each open HUD, and in the server's log.
    open: text
    blank: {text: "{automation} fired."}
    props:
      type: object
      required: [text]
      additionalProperties: false
      properties:
        text: {type: string, minLength: 1, x-template: true, description: What to say.}

  - type: ask
    description: Ask a persona, in a new conversation. Its reply is {result.text}.
    open: message
    blank: {persona: guide, message: "{event}"}
    props:
      type: object
      required: [persona, message]
      additionalProperties: false
      properties:
        persona: {type: string, format: name, x-ref: persona, description: Who is asked.}
        message: {type: string, minLength: 1, x-template: true, description: What it is asked.}

  - type: tool
    description: Call a tool. Its answer is {result}.
    blank: {tool: time.now}
    props:
      type: object
      required: [tool]
      additionalProperties: false
      properties:
        tool: {type: string, format: line, minLength: 1, x-ref: tool, description: What is called.}
        arguments: {type: object, x-template: true, description: "One on each line, as name: value."}

  - type: code
    description: Start a coding run, and wait for it. Its last reply is {result.text}.
    open: message
    blank: {project: project, message: "{event}"}
    props:
      type: object
      required: [project, message]
      additionalProperties: false
      properties:
        project: {type: string, format: name, x-ref: project, description: Where it works.}
        message: {type: string, minLength: 1, x-template: true, description: What it is to do.}
        persona:
          type: string
          format: name
          x-ref: persona
          description: Who does it. Empty means the project's own.

  - type: http
    description: Send a request. The answer is {result.json} or {result.text}.
    blank: {url: "https://example.com/"}
    props:
      type: object
      required: [url]
      additionalProperties: false
      properties:
        url:
          type: string
          format: line
          x-template: true
          description: The address. Placeholders go after the host.
        method:
          type: string
          enum: [GET, POST, PUT, PATCH, DELETE, HEAD]
          description: Empty means GET, or POST when there is a body.
        query:
          type: object
          additionalProperties: {type: string}
          x-template: true
          description: Added to the address.
        headers:
          type: object
          additionalProperties: {type: string, format: line}
          x-template: true
          description: Sent with the request.
        body: {x-template: true, description: "A mapping or list, sent as JSON; or text."}
        key_env:
          type: string
          format: variable
          description: The variable that holds a key, sent as a bearer token or where {key} is.
        timeout:
          type: number
          minimum: 0.1
          maximum: 3600
          description: The longest wait, in seconds. Empty means 30.

  - type: open-panel
    description: Open a tab or a view in each open HUD.
    blank: {panel: runs}
    props:
      type: object
      required: [panel]
      additionalProperties: false
      properties:
        panel:
          type: string
          enum: {rows: panels}
          description: What opens.

  - type: pick-persona
    description: Choose who is talking in each open HUD's composer.
    blank: {persona: guide}
    props:
      type: object
      required: [persona]
      additionalProperties: false
      properties:
        persona: {type: string, format: name, x-ref: persona, description: Who talks next.}
