import { hash, randomUUID } from 'node:crypto';
import type { AuditEvent } from '../audit-event.js';
import { statusFieldsOf } from './call-status.js';
import { GAP, render } from './python-json.js';
import { redactEvent } from './redact-event.js';
import { targetsIn } from './targets.js';

export const NO_HASH = '0'.repeat(64);

type ChainStart = 'new_log' | 'after_unchained' | 'after_unreadable' | 'process_start';

/** What the next entry attaches to. */
export interface Link {
  readonly hash: string;
  readonly start?: ChainStart;
  /** The file that holds `hash`, when the next entry opens a new one. */
  readonly continues?: string;
}

export const startOf = (start: ChainStart): Link => ({ hash: NO_HASH, start });

/** An entry that is not yet chained: its values as JSON. */
export interface Draft {
  readonly time: string;
  readonly args: string;
  readonly changeId: string | undefined;
  readonly clientId: string;
  readonly controller: string;
  readonly deniedBy: string;
  readonly error: string;
  readonly eventId: string;
  readonly latency: string;
  readonly operationId: string;
  readonly refusal: string | undefined;
  readonly requestedBy: string | undefined;
  readonly result: string;
  readonly subject: string | undefined;
  readonly success: boolean;
  readonly tool: string;
  readonly tools: string | undefined;
}

/** A refused client must not be able to fill the disk with its arguments. */
const REFUSED_ARGS_BYTES = 16_384;
const MAX_NAME_LENGTH = 200;
/** Escaped, this many characters still fit in a syslog datagram. */
const MAX_ERROR_LENGTH = 3_000;

const renderIfSet = (value: unknown): string | undefined =>
  value === undefined ? undefined : render(value);

let latest = { at: Number.NaN, text: '' };

/** Spelling a time is a tenth of an entry's cost, and a busy server writes many a millisecond. */
function timeNow(): string {
  const at = Date.now();
  if (at !== latest.at) latest = { at, text: new Date(at).toISOString() };
  return latest.text;
}

/** Does all the work that needs no lock. A value over `maxValueBytes` is replaced by its size. */
export function draftEntry(event: AuditEvent, maxValueBytes: number): Draft {
  const { args, result, error } = redactEvent(event);
  const maxArgsBytes = Math.min(maxValueBytes, event.deniedBy ? REFUSED_ARGS_BYTES : Infinity);
  const eventId = render(event.eventId ?? randomUUID().replaceAll('-', ''));
  const latency = Math.round(event.latencyMs * 1000) / 1000;
  return {
    time: timeNow(),
    args: bounded(args, maxArgsBytes, targetsIn),
    changeId: renderIfSet(event.changeId),
    clientId: render(event.clientId),
    controller: render(event.controller?.slice(0, MAX_NAME_LENGTH)),
    deniedBy: render(event.deniedBy),
    error: render(typeof error === 'string' ? error.slice(0, MAX_ERROR_LENGTH) : null),
    eventId,
    latency: Number.isInteger(latency) ? latency.toFixed(1) : render(latency),
    operationId: renderIfSet(event.operationId) ?? eventId,
    refusal: renderIfSet(event.refusal),
    requestedBy: renderIfSet(event.requestedBy),
    result: bounded(result, maxValueBytes, statusFieldsOf),
    subject: renderIfSet(event.subject),
    success: event.success,
    tool: render(event.tool.slice(0, MAX_NAME_LENGTH)),
    tools: renderIfSet(event.tools),
  };
}

/** The lines for `drafts`, chained on from `link`, and the link after them. */
export function chain(drafts: readonly Draft[], link: Link): { lines: string[]; next: Link } {
  let next = link;
  const lines = drafts.map((draft) => {
    const previous = next;
    next = { hash: hash('sha256', spell(draft, previous)) };
    return spell(draft, previous, next.hash);
  });
  return { lines, next };
}

/** With its hash, an entry as it is logged. Without, as it is hashed, which is without spaces. */
function spell(draft: Draft, link: Link, ownHash?: string): string {
  const gap = ownHash === undefined ? '' : ' ';
  const next = `,${gap}`;
  return (
    `{"args":${gap}${draft.args.replaceAll(GAP, gap)}` +
    `${next}"chain_start":${gap}${render(link.start)}` +
    optional('change_id', draft.changeId, gap) +
    `${next}"client_id":${gap}${draft.clientId}` +
    optional('continues', renderIfSet(link.continues), gap) +
    `${next}"controller":${gap}${draft.controller}` +
    `${next}"denied_by":${gap}${draft.deniedBy}` +
    `${next}"error":${gap}${draft.error}` +
    `${next}"event_id":${gap}${draft.eventId}` +
    (ownHash === undefined ? '' : `, "hash": "${ownHash}"`) +
    `${next}"latency_ms":${gap}${draft.latency}` +
    `${next}"operation_id":${gap}${draft.operationId}` +
    `${next}"prev_hash":${gap}${render(link.hash)}` +
    optional('refusal', draft.refusal, gap) +
    optional('requested_by', draft.requestedBy, gap) +
    `${next}"result":${gap}${draft.result.replaceAll(GAP, gap)}` +
    `${next}"schema":${gap}"2"` +
    optional('subject', draft.subject, gap) +
    `${next}"success":${gap}${draft.success}` +
    `${next}"tool":${gap}${draft.tool}` +
    optional('tools', draft.tools, gap) +
    `${next}"ts":${gap}"${draft.time}"}`
  );
}

function optional(name: string, json: string | undefined, gap: string): string {
  return json === undefined ? '' : `,${gap}"${name}":${gap}${json.replaceAll(GAP, gap)}`;
}

function bounded(value: unknown, maxBytes: number, keep: (value: unknown) => object): string {
  const json = render(value);
  if (json.length <= maxBytes) return json;
  const size = { omitted_bytes: json.length };
  const brief = render({ ...keep(value), ...size });
  return brief.length <= maxBytes ? brief : render(size);
}
