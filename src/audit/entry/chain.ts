import { hash, randomUUID } from 'node:crypto';
import type { AuditEvent } from '../audit-event.js';
import { GAP, render } from './python-json.js';
import { redactEvent } from './redact-event.js';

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

/** An entry that is not yet chained. */
export interface Draft {
  readonly time: string;
  /** Its rendered members, in the runs that the chain's own members are sorted between. */
  readonly runs: readonly [string, string, string, string, string];
}

/** A refused client must not be able to fill the disk with its arguments. */
const REFUSED_ARGS_BYTES = 16_384;
const MAX_NAME_LENGTH = 200;
/** Escaped, this many characters still fit in a syslog datagram. */
const MAX_ERROR_LENGTH = 3_000;

const member = (name: string, json: string): string => `"${name}":${GAP}${json},${GAP}`;
const field = (name: string, value: unknown): string => member(name, render(value));
const optional = (name: string, value: unknown): string =>
  value === undefined ? '' : field(name, value);

/** Does all the work that needs no lock. A value over `maxValueBytes` is replaced by its size. */
export function draftEntry(event: AuditEvent, maxValueBytes: number): Draft {
  const { args, result, error } = redactEvent(event);
  const maxArgsBytes = Math.min(maxValueBytes, event.deniedBy ? REFUSED_ARGS_BYTES : Infinity);
  const eventId = event.eventId ?? randomUUID().replaceAll('-', '');
  const latency = Math.round(event.latencyMs * 1000) / 1000;
  const time = new Date().toISOString();
  const runs = [
    member('args', bounded(args, maxArgsBytes)),
    optional('change_id', event.changeId) + field('client_id', event.clientId),
    field('controller', event.controller?.slice(0, MAX_NAME_LENGTH)) +
      field('denied_by', event.deniedBy) +
      field('error', typeof error === 'string' ? error.slice(0, MAX_ERROR_LENGTH) : null) +
      field('event_id', eventId),
    member('latency_ms', Number.isInteger(latency) ? latency.toFixed(1) : render(latency)) +
      field('operation_id', event.operationId ?? eventId),
    optional('refusal', event.refusal) +
      optional('requested_by', event.requestedBy) +
      member('result', bounded(result, maxValueBytes)) +
      field('schema', '2') +
      optional('subject', event.subject) +
      field('success', event.success) +
      field('tool', event.tool.slice(0, MAX_NAME_LENGTH)) +
      optional('tools', event.tools) +
      `"ts":${GAP}"${time}"`,
  ] as const;
  return { time, runs };
}

/** The lines for `drafts`, chained on from `link`, and the link after them. */
export function chain(drafts: readonly Draft[], link: Link): { lines: string[]; next: Link } {
  let next = link;
  const lines = drafts.map(({ runs: [args, caller, call, timing, outcome] }) => {
    const start = field('chain_start', next.start);
    const before = `{${args}${start}${caller}${optional('continues', next.continues)}${call}`;
    const after = `${timing}${field('prev_hash', next.hash)}${outcome}}`;
    next = { hash: hash('sha256', (before + after).replaceAll(GAP, '')) };
    return `${before}${field('hash', next.hash)}${after}`.replaceAll(GAP, ' ');
  });
  return { lines, next };
}

function bounded(value: unknown, maxBytes: number): string {
  const json = render(value);
  return json.length <= maxBytes ? json : render({ omitted_bytes: json.length });
}
