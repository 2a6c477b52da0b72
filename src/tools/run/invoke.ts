import { allows, denies } from '../../auth/grants.js';
import type { Change } from '../../changes/change.js';
import { PLANNING_TIMEOUT_MS } from '../../common/change-time-limits.js';
import { within } from '../../common/async/deadline.js';
import { fieldsIn, textOf } from '../../common/json.js';
import type { ListArgs } from '../args/base-args.js';
import type { ModuleTool } from '../catalogue/tool-definition.js';
import type { ToolCall } from '../catalogue/tool.decorator.js';
import { rowsNeeded } from '../exit/own-limit.js';
import { WHOLE_LIST } from '../exit/row-needs.js';
import { ALL_CONTROLLERS, type Invocation } from '../invocation.js';

/** Above the longest wait for a console, so that the clearer error comes first. */
const READ_TIMEOUT_MS = 90_000;

/** Runs a module's method, so that one that hangs fails its own call and nothing else. */
export async function invoke(
  tool: ModuleTool,
  args: object,
  call: Pick<Invocation, 'caller' | 'controller' | 'now' | 'signal'> &
    Partial<Pick<Invocation, 'progress' | 'request'>>,
  { period, needs = WHOLE_LIST }: Partial<Pick<ToolCall, 'period' | 'needs'>> = {},
): Promise<unknown> {
  const timeoutMs =
    tool.timeoutMs ?? (tool.effect === 'read' ? READ_TIMEOUT_MS : PLANNING_TIMEOUT_MS);
  const [asked, withheld] = [new Set<string>(), new Set<string>()];
  // Only what ToolCall promises: the rest of an invocation is the host's.
  const narrowed: ToolCall = {
    now: tool.effect === 'read' ? endOfSecond(call.now) : call.now,
    period,
    needs,
    fannedOut: call.controller === ALL_CONTROLLERS,
    reaches: (controller) => allows(call.caller, tool, controller),
    rowsNeeded: tool.rows ? rowsNeeded(args) : Infinity,
    isBrief: call.request?.maxPageBytes !== undefined,
    forPerson: call.request?.forPerson,
    progress: call.controller === ALL_CONTROLLERS ? undefined : call.progress,
    mayRead(name) {
      asked.add(name);
      const read = { ...tool, name, effect: 'read' } as const;
      if (denies(call.caller, read, (args as ListArgs).controller)) withheld.add(name);
      return !withheld.has(name);
    },
    get signal(): AbortSignal {
      return call.signal;
    },
  };
  const own = await within(timeoutMs, `Tool '${tool.name}'`, tool.method(args, narrowed));
  const drawsOnLists = tool.effect !== 'read' && asked.size > 0;
  const result = drawsOnLists ? { ...(own as Change), drawnFrom: [...asked] } : own;
  return withheld.size === 0 ? result : noteWithheld(tool, result, [...withheld].sort());
}

export function endOfSecond(time: Date): Date {
  return new Date(Math.ceil(time.getTime() / 1000) * 1000);
}

/** Adds to a result or plan which denied tools had their records left out of it. */
function noteWithheld(tool: ModuleTool, result: unknown, withheld: string[]): unknown {
  const notice = `This client may not call ${withheld.join(', ')}, so those records are left out.`;
  if (tool.effect !== 'read') {
    const change = result as Change;
    return { ...change, warnings: [...(change.warnings ?? []), notice] };
  }
  const fields = fieldsIn(Array.isArray(result) ? { [tool.rowsKey ?? 'result']: result } : result);
  return { ...fields, complete: false, withheld, note: `${textOf(fields.note)} ${notice}`.trim() };
}
