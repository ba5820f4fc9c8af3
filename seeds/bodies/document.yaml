description: A document of the collection's type. Its type, and a name that the path gives, may be left out.
type: object
properties:
  type: {type: string}
  name: {type: string}
