import { DiscoveryService } from '@nestjs/core';
import type { ToolIdentity } from '../../auth/caller.js';
import { memoizeWeakly } from '../../common/memoize-weakly.js';
import type { ArgsClass } from '../args/arg.decorators.js';
import type { FieldTypes } from '../args/common-fields.js';
import { publish, schemaOf } from '../args/input-schema.js';
import type { ListedTool } from '../tool-request.js';
import type { ModuleTagOptions, ToolCall, ToolOptions } from './tool.decorator.js';

/** Who is shown a host tool. Host tools belong to no module, so no grant names them. */
type Audience = 'anyone' | 'writers' | 'approvers' | 'compact' | 'prompts';

/** Marks a provider of the host's own tools. Their methods get the whole `Invocation`. */
export const HostTools = DiscoveryService.createDecorator<Audience>();

interface Definition extends ToolOptions {
  readonly argsClass: ArgsClass;
  readonly commonFields?: FieldTypes;
  /** Called only behind the dispatcher. */
  readonly method: (args: object, call: Pick<ToolCall, 'now' | 'signal'>) => unknown;
}

export interface ModuleTool extends Definition, ToolIdentity, Pick<ModuleTagOptions, 'app'> {
  readonly area: string;
  readonly audience?: undefined;
}

export interface HostTool extends Definition {
  readonly audience: Audience;
  readonly module?: undefined;
  readonly area?: undefined;
}

export type ToolDefinition = ModuleTool | HostTool;

/** Worked out on first need: a process that only calls a tool derives no other's schema. */
export const listedForm = memoizeWeakly((tool: ToolDefinition): ListedTool => {
  const { name, module, area, effect, description, confirm = false } = tool;
  const inputSchema = {
    ...publish(schemaOf(tool.argsClass), tool.commonFields),
    type: 'object',
  } as const;
  const annotations = annotationsOf(tool);
  const form: ListedTool = {
    name,
    module,
    area,
    effect,
    confirm,
    description,
    inputSchema,
    annotations,
  };
  return JSON.parse(JSON.stringify(form)) as ListedTool;
});

function annotationsOf({ name, effect }: ToolDefinition): Record<string, boolean> {
  return {
    readOnlyHint: effect === 'read',
    destructiveHint: effect === 'destructive',
    idempotentHint: effect === 'read' || /^(update|set|toggle|rename)_/.test(name),
    openWorldHint: true,
  };
}
