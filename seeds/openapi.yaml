# What the OpenAPI description says of every route. The route table gives the rest.
openapi: "3.1.0"
info:
  title: levi serve
  description: What an app was not granted answers exactly as what does not exist.
security:
  - key: []
paths: {}
components:
  securitySchemes:
    key: {type: http, scheme: bearer, description: From `levi key APP`.}
  responses:
    refusal:
      description: A refusal or a failure.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: object
                required: [message, type, code]
                properties:
                  message: {type: string}
                  type: {type: string}
                  code: {type: string}
