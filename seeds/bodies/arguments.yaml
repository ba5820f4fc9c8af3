description: The tool's arguments, as its parameters in /api/adapters/tools describe them.
type: object
