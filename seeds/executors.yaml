# The kinds of executor. `blank` is a valid one, and `config` names its entries in `fields`.
# A kind without `config` stands for the tool in `ref`.
kinds:
  adapter:
    blank: {ref: time.now}
  http:
    config: [method, url, query, headers, body, defaults, timeout, max_bytes]
    required: [url]
    blank: {config: {url: "https://example.com/"}}
  integration:
    config: [method, url, key_env, key_command, query, headers, body, defaults, timeout, max_bytes]
    required: [url]
    blank: {config: {url: "https://example.com/", key_env: EXAMPLE_KEY}}
  command:
    config: [argv, env, defaults, timeout, max_bytes]
    required: [argv]
    blank: {config: {argv: [cat]}}
  action:
    config: [type, props]
    required: [type, props]
    blank: {config: {type: notify, props: {text: It was called.}}}
  mcp-tool:
    blank: {ref: service.tool}
  client:
    blank: {ref: get_persona}

# Kinds that other programs have, or that people guess at: why not, and what to use.
absent:
  fabric: levi has no cluster to hand a call to; reach one by http or mcp-tool
  grid-cell: levi has no grid whose cells it could read; serve the data by http or command
  module-export: levi loads no code into itself; run the module as a command
  shell: a shell line would run arguments as code; use command, with a list in argv
  mcp: one tool of a service is mcp-tool

fields:
  type:
    type: string
    description: One of the actions that automations have.
  props:
    type: object
    description: The action's settings, which no caller changes. Each {placeholder} is an argument.
  method:
    type: string
    enum: [GET, POST, PUT, PATCH, DELETE, HEAD]
    description: Empty means GET, or POST when there is a body.
  url:
    type: string
    format: line
    description: The address. Its path and query may hold a {placeholder}.
  key_env:
    type: string
    format: variable
    description: The environment variable that holds the key.
  key_command:
    type: array
    items: {type: string}
    description: A command that prints the key, as a list of arguments.
  query:
    type: object
    additionalProperties: {type: [string, array], items: {type: string}}
    description: Added to the address.
  headers:
    type: object
    additionalProperties: {type: string, format: line}
    description: Sent with the request.
  body:
    description: A mapping or list, sent as JSON; or text.
  argv:
    type: array
    items: {type: string}
    description: The program and its arguments. No shell reads them.
  env:
    type: object
    additionalProperties: {type: string}
    description: Variables for the program. Name a secret as ${VARIABLE}.
  defaults:
    type: object
    description: Values for the arguments that a caller leaves out.
  timeout:
    type: number
    minimum: 0.1
    maximum: 3600
    description: The longest call, in seconds. Empty means 30.
  max_bytes:
    type: integer
    minimum: 1
    maximum: 1048576
    description: How much of the answer is kept. Empty means 262144.
