import { hash } from 'node:crypto';
import { NO_HASH } from '../entry/chain.js';
import type { Head } from '../search/chain-heads.js';
import { canonicalMembers, canonicalObject, RepeatedKey } from './canonical-members.js';
import type { VerifyReport } from './verify-report.js';

const MAX_LISTED = 1_000;

/** All that checking has learnt so far, as plain data, so that it can be kept and resumed. */
export interface ChainState {
  readonly report: VerifyReport;
  readonly headsSeen: Set<string>;
  file: string;
  line: number;
  /** What the last line of this file held. */
  previous: 'nothing' | 'chained' | 'unchained' | 'damaged';
  fileIsChained: boolean;
  /** Set if the first entry continues a file that was not given. */
  startsLate?: { readonly at: string; readonly ts: string; readonly file: string };
}

export function initialState(): ChainState {
  const report: VerifyReport = {
    ok: true,
    break: null,
    warnings: [],
    segments: [],
    damaged_lines: [],
    unvouched_segment_starts: [],
    head_hash: null,
    files: 0,
    chained_records: 0,
    unchained_records: 0,
    damaged_line_count: 0,
    end_checked: false,
  };
  return {
    report,
    headsSeen: new Set(),
    file: '',
    line: 0,
    previous: 'nothing',
    fileIsChained: false,
  };
}

/** The rules of the chain, applied line by line up to the first break. */
export class ChainChecker {
  private readonly wanted: ReadonlySet<string>;

  constructor(
    public state: ChainState,
    private readonly heads: readonly Head[],
  ) {
    this.wanted = new Set(heads.map((head) => head.hash));
  }

  get broken(): boolean {
    return this.state.report.break !== null;
  }

  beginFile(file: string): void {
    Object.assign(this.state, { file, line: 0, previous: 'nothing', fileIsChained: false });
    this.state.report.files += 1;
  }

  check(line: string): void {
    if (this.broken) return;
    this.state.line += 1;
    const reason = this.faultIn(line.trim());
    if (reason !== undefined) this.state.report.break = { at: this.here, reason };
  }

  /** Takes note of a head that is the last entry of what was checked earlier. */
  noteHead(): void {
    const { head_hash } = this.state.report;
    if (head_hash !== null && this.wanted.has(head_hash)) this.state.headsSeen.add(head_hash);
  }

  /** The heads that the files should hold and do not. */
  missingHeads(): Head[] {
    const { headsSeen, startsLate } = this.state;
    return this.heads.filter(({ hash, ts }) => !headsSeen.has(hash) && ts > (startsLate?.ts ?? ''));
  }

  /** With `partsExpire`, a log whose first files are gone is as it should be. */
  finish(partsExpire = false): VerifyReport {
    const report = structuredClone(this.state.report);
    const { startsLate } = this.state;
    const [missing] = this.missingHeads();
    if (missing !== undefined) {
      report.break ??= {
        at: this.here,
        reason: `the log was cut off or replaced: the entry of ${missing.ts} with hash ${missing.hash} is not in it`,
      };
    }
    if (report.damaged_line_count > 0) {
      report.warnings.push(
        `${report.damaged_line_count} line(s) are not JSON entries, the first at ${report.damaged_lines[0]}`,
      );
    }
    for (const at of report.unvouched_segment_starts) {
      report.warnings.push(`${at} starts a new chain because its writer could not read the log`);
    }
    if (startsLate !== undefined && !partsExpire) {
      report.unvouched_segment_starts.unshift(startsLate.at);
      report.warnings.push(`${startsLate.at} continues an earlier ${startsLate.file}, not checked`);
    }
    return { ...report, ok: report.break === null, end_checked: this.heads.length > 0 };
  }

  private get here(): string {
    return `${this.state.file}:${this.state.line}`;
  }

  private faultIn(line: string): string | undefined {
    if (line === '') return undefined;
    let members;
    try {
      members = canonicalMembers(line);
    } catch (error) {
      if (error instanceof RepeatedKey) return `the key ${error.message} is repeated`;
      throw error;
    }
    const { state } = this;
    if (members === undefined) {
      state.previous = 'damaged';
      state.report.damaged_line_count += 1;
      list(state.report.damaged_lines, this.here);
      return undefined;
    }
    if (members.has('hash') || textIn(members, 'schema') === '2')
      return this.faultInChained(members);
    if (state.fileIsChained) return 'an entry without a hash follows chained entries';
    state.previous = 'unchained';
    state.report.unchained_records += 1;
    return undefined;
  }

  private faultInChained(members: Map<string, string>): string | undefined {
    const claimed = textIn(members, 'hash');
    members.delete('hash');
    const actual = hash('sha256', canonicalObject(members));
    if (claimed !== actual) return 'the entry does not match its hash: it was altered';
    const fault =
      (members.get('chain_start') ?? 'null') === 'null'
        ? this.faultInLink(members)
        : this.faultInStart(members);
    if (fault !== undefined) return fault;
    const { state } = this;
    state.previous = 'chained';
    state.fileIsChained = true;
    state.report.head_hash = actual;
    state.report.chained_records += 1;
    this.noteHead();
    return undefined;
  }

  private faultInLink(members: ReadonlyMap<string, string>): string | undefined {
    const { previous, report } = this.state;
    if (previous === 'damaged' || previous === 'unchained') {
      return `the chain runs on across ${previous} lines, which were put in later`;
    }
    if (textIn(members, 'prev_hash') === report.head_hash) return undefined;
    const file = textIn(members, 'continues');
    if (file === undefined || report.chained_records + report.unchained_records > 0) {
      return 'prev_hash is not the hash of the entry before: entries are missing or out of order';
    }
    this.state.startsLate = { at: this.here, ts: textIn(members, 'ts') ?? '', file };
    return undefined;
  }

  private faultInStart(members: ReadonlyMap<string, string>): string | undefined {
    const { previous, report } = this.state;
    const start = textIn(members, 'chain_start') ?? '';
    const valid =
      start === 'process_start' ||
      start === 'unreadable_log' ||
      (start === 'new_log' && previous === 'nothing') ||
      (start === 'after_unchained' && previous === 'unchained') ||
      (start === 'after_unreadable' && previous === 'damaged');
    if (!valid) {
      const after = previous === 'nothing' ? 'at the top of a file' : `after ${previous} lines`;
      return `a new chain ('${start.slice(0, 40)}') cannot start here, ${after}`;
    }
    if (textIn(members, 'prev_hash') !== NO_HASH)
      return 'a new chain must have a prev_hash of zeros';
    list(report.segments, { at: this.here, start });
    if (start === 'unreadable_log') list(report.unvouched_segment_starts, this.here);
    return undefined;
  }
}

/** A string member, still escaped, and so safe to print. */
function textIn(members: ReadonlyMap<string, string>, name: string): string | undefined {
  const json = members.get(name);
  return json?.startsWith('"') ? json.slice(1, -1) : undefined;
}

function list<T>(items: T[], item: T): void {
  if (items.length < MAX_LISTED) items.push(item);
}
