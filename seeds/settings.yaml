# The schema of config.yaml.
type: object
additionalProperties: false
properties:
  editor:
    type: string
    enum: [readline, vi]
    description: The keys that edit text.
