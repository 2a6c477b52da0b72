import { memoizeWeakly } from '../../common/memoize-weakly.js';
import type { ListedTool } from '../tool-request.js';

// What a schema says of `controller` where the caller has several. Each is about as long as the
// default that it replaces, so the core listing keeps its size.

export const withRequiredController = memoizeWeakly((tool: ListedTool) =>
  withController(tool, {}, [...(tool.inputSchema.required ?? []), 'controller']),
);

export const withEveryController = memoizeWeakly((tool: ListedTool) =>
  withController(tool, { description: '* for all' }, tool.inputSchema.required),
);

function withController(tool: ListedTool, about: object, required?: readonly string[]): ListedTool {
  const { inputSchema } = tool;
  if (!inputSchema.properties?.controller) return tool;
  const properties = {
    ...inputSchema.properties,
    controller: { type: 'string', ...about } as const,
  };
  return { ...tool, inputSchema: { ...inputSchema, properties, ...(required && { required }) } };
}
