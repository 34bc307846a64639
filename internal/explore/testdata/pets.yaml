openapi: 3.0.3
info: {title: Pets, version: "1"}
servers: [{url: "https://pets.example/v1"}]
paths:
  /pets:
    get:
      parameters: [{name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 50}}]
      responses:
        200: {description: All, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Pet"}}}}}
        400: {description: Refused}
    post:
      summary: Adopt a pet
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}
      responses:
        201: {$ref: "#/components/responses/Pet"}
        422: {description: Refused}
  /pets/{petId}:
    parameters: [{name: petId, in: path, required: true, schema: {type: integer}}]
    get:
      responses:
        200: {$ref: "#/components/responses/Pet"}
        404: {description: No such pet}
    delete:
      responses: {204: {description: Gone}}
components:
  responses:
    Pet: {description: One, content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}
  schemas:
    Pet:
      type: object
      required: [id, name, chip]
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string, maxLength: 100}
        chip: {type: string, writeOnly: true, example: "{{secret:TOKEN}}"}
        mother: {nullable: true, allOf: [{$ref: "#/components/schemas/Pet"}]}
