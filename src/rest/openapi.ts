import type { Fields } from '../common/json.js';
import { VERSION } from '../common/version.js';
import type { ListedTool, Listing } from '../tools/tool-request.js';

const components = {
  securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
  responses: {
    Result: {
      description: "The tool's result: JSON, or a picture.",
      content: { 'application/json': { schema: {} }, 'image/jpeg': {} },
    },
    Failure: {
      description: 'The call was refused or failed.',
      content: {
        'application/json': {
          schema: {
            type: 'object',
            required: ['error'],
            properties: { error: { type: 'string' } },
          },
        },
      },
    },
  },
};

/** An OpenAPI document with one operation for each tool that the caller can reach. */
export function describeApi({ tools }: Listing): Fields {
  return {
    openapi: '3.1.0',
    info: { title: 'mcp-unifi', version: VERSION },
    security: [{ bearer: [] }],
    paths: Object.fromEntries(
      tools.map((tool) => [`/tools/${tool.name}`, { post: operationOf(tool) }]),
    ),
    components,
  };
}

function operationOf(tool: ListedTool): Fields {
  return {
    operationId: tool.name,
    description: tool.description,
    tags: [tool.module ?? 'server'],
    'x-effect': tool.effect,
    requestBody: {
      required: (tool.inputSchema.required ?? []).length > 0,
      content: { 'application/json': { schema: tool.inputSchema } },
    },
    responses: {
      200: { $ref: '#/components/responses/Result' },
      default: { $ref: '#/components/responses/Failure' },
    },
  };
}
