import { difference } from 'es-toolkit/array';
import { memoize } from 'es-toolkit/function';
import pLimit from 'p-limit';
import { within } from '../../common/async/deadline.js';
import { ToolError } from '../../common/errors.js';
import { type Fields, recordsIn, textOf } from '../../common/json.js';
import type { ModuleTool } from '../catalogue/tool-definition.js';
import { isPartial } from '../exit/own-limit.js';
import { splitList } from '../exit/rows.js';
import type { Unasked } from '../scope/scope.js';

/** The sites of one console share its small pool of connections. */
const AT_ONCE_ON_CONSOLE = 16;
const AT_ONCE = 64;
/** MCP clients give up after a minute, and would then not even learn who has answered. */
const DEADLINE_MS = 45_000;
/** Past these, only names are given, or a fleet's details would leave a page no room for rows. */
const MAX_DETAILED = 50;
const MAX_ENVELOPES = 100;

export function askedOf(controllers: readonly string[], unasked: readonly Unasked[]): string[] {
  const skipped = unasked.map(({ controller }) => controller);
  return difference(controllers, skipped);
}

/** Asks every controller and joins the rows, each labelled with where it came from. */
export async function fanOut(
  tool: ModuleTool,
  controllers: readonly string[],
  unasked: readonly Unasked[],
  ask: (controller: string) => Promise<unknown>,
): Promise<unknown> {
  const failed: Fields[] = unasked.map((each) => ({ ...each }));
  const inTime = withTurns(ask, Math.max(DEADLINE_MS, tool.timeoutMs ?? 0));
  const answers = askedOf(controllers, unasked).map(async (controller) => {
    try {
      return [{ controller, ...splitList(tool, await inTime(controller)) }];
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      failed.push({ controller, error: error.message });
      return [];
    }
  });
  const answered = (await Promise.all(answers)).flat();
  failed.sort((a, b) => textOf(a.controller).localeCompare(textOf(b.controller)));
  if (answered.length === 0)
    throw new ToolError('console', 'No controller answered.', failuresOf(failed));

  const rows = answered.flatMap(({ controller, rows }) =>
    recordsIn(rows).map((row) => ({ ...row, controller })),
  );
  const envelopes: Fields[] = answered.flatMap(({ controller, envelope }) =>
    envelope ? [{ controller, ...envelope }] : [],
  );
  if (failed.length === 0 && envelopes.length === 0) return rows;
  return {
    [tool.rowsKey ?? 'result']: rows,
    complete: failed.length === 0 && envelopes.every((envelope) => envelope.complete !== false),
    ...(failed.length > 0 && failuresOf(failed)),
    ...(envelopes.length > 0 && detailsOf(envelopes)),
  };
}

function failuresOf(failed: readonly Fields[]): Fields {
  const others = failed.slice(MAX_DETAILED).map(({ controller }) => controller);
  return {
    failed: failed.slice(0, MAX_DETAILED),
    ...(others.length > 0 && { also_failed: others }),
  };
}

function detailsOf(envelopes: readonly Fields[]): Fields {
  if (envelopes.length <= MAX_ENVELOPES) return { controllers: envelopes };
  const note = "Each controller's own counts and notes are left out. Ask one alone for them.";
  const partial_on = envelopes.filter(isPartial).map(({ controller }) => controller);
  return partial_on.length > 0 ? { complete: false, partial_on, note } : { note };
}

/** Lets only so many ask at once, and gives them all one deadline. */
function withTurns(
  ask: (controller: string) => Promise<unknown>,
  allowedMs: number,
): (controller: string) => Promise<unknown> {
  const deadline = performance.now() + allowedMs;
  const overall = pLimit(AT_ONCE);
  const limitOn = memoize((_console: string) => pLimit(AT_ONCE_ON_CONSOLE));
  let isOver = false;
  const tooLate = (): never => {
    isOver = true;
    throw new ToolError('timeout', `No answer within the call's ${allowedMs / 1000} s.`);
  };
  const askInTime = (controller: string): Promise<unknown> =>
    isOver
      ? tooLate()
      : within(Math.max(0, deadline - performance.now()), tooLate, ask(controller));
  // Controllers without a site in their name may be one console too, so they share their turns.
  return (controller) =>
    limitOn(controller.slice(0, controller.indexOf('/') + 1))(() => overall(askInTime, controller));
}
