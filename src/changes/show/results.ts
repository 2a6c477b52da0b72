import { omit } from 'es-toolkit/object';
import type { Fields } from '../../common/json.js';
import { Revealed } from '../../common/redact.js';
import type { Change } from '../change.js';
import { momentOf } from '../ending/ending.js';
import type { Plan } from '../plan/plan.js';
import { forReader } from '../plan/references.js';
import { callsOf } from '../sets/calls.js';
import { viewOf } from './plan-view.js';

/** With the rest of a preview of 100 calls, this stays within what clients take as one reply. */
const MAX_DIFF_BYTES = 18_000;

/** The tool's own part of each result. It is code, so it is neither in the plan nor stored. */
export type Presentation = Pick<Change, 'dryRun' | 'resource' | 'result' | 'newSecrets'>;

export function dryRunResult(plan: Plan, { dryRun }: Presentation): Fields {
  const { intent, summary } = plan;
  const { controller } = intent;
  return { dry_run: true, controller, ...dryRun, summary, ...replyView(plan), ...endIfNow(plan) };
}

export function tokenResult(
  plan: Plan,
  { resource = {} }: Presentation,
  token: string,
  expires_at: string,
): Fields {
  return {
    preview_id: previewIdOf(token),
    preview: true,
    action: plan.intent.tool,
    controller: plan.intent.controller,
    resource,
    token: new Revealed(token),
    expires_at,
    confirm_with: 'confirm_destructive_action',
    summary: plan.summary,
    ...replyView(plan),
    ...endIfNow(plan),
  };
}

/** A long set lists every step, but only the first ones with their fields. Approvers see all. */
function replyView(plan: Plan): Fields {
  const view = { ...viewOf(plan), impact: forReader(plan.consequences) };
  let room = (callsOf(plan.intent)?.length ?? 0) > 1 ? MAX_DIFF_BYTES : Infinity;
  const first = view.steps.findIndex(({ diff }) => (room -= JSON.stringify(diff).length) < 0);
  if (first === -1) return view;
  const steps = view.steps.map((step, position) =>
    position < first ? step : omit(step, ['id', 'diff']),
  );
  const note = `To keep this reply short, steps from number ${first + 1} on have no diff. Preview fewer calls to see theirs.`;
  return { ...view, steps, note };
}

/** When the change would end if it were applied at once. */
function endIfNow({ ending, intent }: Plan): Fields {
  return ending ? { undo_at: momentOf(ending, new Date(intent.requestedAt)).toISOString() } : {};
}

/** The part of a confirm token that may be logged. */
export function previewIdOf(token: string): string {
  return token.trim().slice(0, 8);
}

export function approvalResult(
  plan: Plan,
  id: string,
  expires_at: string | null,
  onCommandLine: boolean,
): Fields {
  const command = onCommandLine ? ` or with 'mcp-unifi approvals approve ${id}'` : '';
  const next = `Nothing has changed yet. Ask an approver to decide on the operator page${command}, then check list_changes. Do not repeat the call.`;
  return {
    status: 'pending_approval',
    next,
    change_id: id,
    tool: plan.intent.tool,
    controller: plan.intent.controller,
    summary: plan.summary,
    expires_at,
    ...replyView(plan),
  };
}
