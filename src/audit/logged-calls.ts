import { type Fields, isFields, leavesOf, textOf } from '../common/json.js';
import { AUDIT_MASK, NOT_RECORDED } from '../common/redact.js';
import { PROMPT_TOOL } from './audit-event.js';
import { type AuditEntry, parseEntry } from './entry/audit-entry.js';
import { linesIn } from './files/lines.js';
import { LogReader } from './files/log-reader.js';

/** A call as a log remembers it. */
export interface LoggedCall {
  readonly tool: string;
  /** Null for a tool that is aimed at no controller. */
  readonly controller: string | null;
  readonly args: Fields;
  /** Why the call cannot be made again, if it cannot. */
  readonly obstacle?: string;
}

/** Reads the whole log first, so that a fault in it shows before any call is made. */
export async function readLoggedCalls(path: string): Promise<LoggedCall[]> {
  await using log = await LogReader.open(path);
  const calls: LoggedCall[] = [];
  let number = 0;
  for await (const block of log.blocks()) {
    for (const line of linesIn(block)) {
      number += 1;
      if (line.trim() === '') continue;
      const entry = parseEntry(line);
      const args = entry?.args ?? {};
      if (typeof entry?.tool !== 'string' || !isFields(args)) {
        throw new Error(`line ${number} is not an audit entry`);
      }
      const named = textOf(entry.controller) || textOf(args.controller);
      const controller = named || (entry.controller === null ? null : 'default');
      calls.push({ tool: entry.tool, controller, args, obstacle: obstacleTo(entry, args) });
    }
  }
  return calls;
}

function obstacleTo(entry: AuditEntry, args: Fields): string | undefined {
  if (entry.denied_by) return `the call was refused (${textOf(entry.denied_by)})`;
  // Such as token.create. No tool has a dot in its name.
  if (textOf(entry.tool).includes('.') || entry.tool === PROMPT_TOOL) return 'not a tool call';
  const values = leavesOf(args);
  if (values.some((value) => value.includes(AUDIT_MASK))) return 'its arguments are redacted';
  if ('omitted_bytes' in args || values.includes(NOT_RECORDED)) {
    return 'its arguments were not recorded';
  }
  if (args.change_id || entry.tool === 'list_approvals' || entry.tool === 'browse_changes') {
    return 'it refers to changes of the server that wrote the log';
  }
  return undefined;
}
