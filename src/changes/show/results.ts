import type { Fields } from '../../common/json.js';
import { Revealed } from '../../common/redact.js';
import type { Change } from '../change.js';
import { momentOf } from '../ending/ending.js';
import type { Plan } from '../plan/plan.js';
import { viewOf } from './plan-view.js';

/** The tool's own part of each result. It is code, so it is neither in the plan nor stored. */
export type Presentation = Pick<Change, 'dryRun' | 'resource' | 'result' | 'newSecrets'>;

export function dryRunResult(plan: Plan, { dryRun }: Presentation): Fields {
  const { intent, summary } = plan;
  const { controller } = intent;
  return { dry_run: true, controller, ...dryRun, summary, ...viewOf(plan), ...endIfNow(plan) };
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
    ...viewOf(plan),
    ...endIfNow(plan),
  };
}

/** When the change would end if it were applied at once. */
function endIfNow({ ending, intent }: Plan): Fields {
  return ending ? { undo_at: momentOf(ending, new Date(intent.requestedAt)).toISOString() } : {};
}

/** The part of a confirm token that may be logged. */
export function previewIdOf(token: string): string {
  return token.trim().slice(0, 8);
}

export function approvalResult(plan: Plan, id: string, expires_at: string | null): Fields {
  const next = `Nothing has changed yet. Ask an approver to decide on the operator page or with 'mcp-unifi approvals approve ${id}', then check list_changes. Do not repeat the call.`;
  return { status: 'pending_approval', next, ...approvalRequest(plan, id, expires_at) };
}

/** What both the requester and the webhook are told of a change that waits for approval. */
export function approvalRequest(plan: Plan, change_id: string, expires_at: string | null): Fields {
  const { tool, controller } = plan.intent;
  return { change_id, tool, controller, summary: plan.summary, expires_at, ...viewOf(plan) };
}
