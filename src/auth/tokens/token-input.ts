import { DAY_MS, parseDuration } from '../../common/time/duration.js';
import { ToolError } from '../../common/errors.js';
import { SECRET_PREFIX } from './secret.js';

const NAME = /^[a-z0-9][\w.-]{0,63}$/i;
/** Names that the server gives out itself, and anything that may be a pasted secret. */
const RESERVED = new RegExp(
  `^(client-\\d+|local|anonymous|null|mcp-unifi.*|${SECRET_PREFIX}.*)$`,
  'i',
);
const MAX_DURATION_MS = 100 * 365 * DAY_MS;

export function checkedName(typed: string): string {
  const name = typed.trim();
  if (!NAME.test(name)) {
    throw new ToolError(
      'invalid',
      'A name starts with a letter or digit and has up to 64 letters, digits, ".", "_" and "-".',
    );
  }
  if (RESERVED.test(name)) throw new ToolError('invalid', 'That name is reserved. Choose another.');
  return name;
}

/** The time that lies a typed duration ahead; null for none, or for zero. */
export function timeAfter(duration: string | undefined, field: string): string | null {
  if (duration === undefined) return null;
  const milliseconds = duration.trim() === '0' ? 0 : parseDuration(duration);
  if (milliseconds === undefined || milliseconds > MAX_DURATION_MS) {
    throw new ToolError(
      'invalid',
      `'${field}' takes a duration such as 90m, 12h or 30d, up to 100 years.`,
    );
  }
  return milliseconds === 0 ? null : new Date(Date.now() + milliseconds).toISOString();
}
