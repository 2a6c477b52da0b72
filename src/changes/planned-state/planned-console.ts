import { fieldsIn, isFields, textOf } from '../../common/json.js';
import { ConsoleError, type ConsoleReader } from '../../unifi/console.js';
import { withPlannedState } from '../../unifi/planned-state.js';
import { namesPlaceholder, type Read, relayed } from '../../unifi/relayed-reader.js';
import type { Step } from '../change.js';
import type { StepHandlers } from '../step-handlers.js';
import type { Projection } from './projection.js';
import { noRows, type ReplyRows, rowsIn } from './reply-rows.js';

/** One reply, with the first `applied` projections worked in. */
interface PlannedReply extends ReplyRows {
  readonly applied: number;
  /** Kept while the rows stay the same, since modules remember what they derive from a reply. */
  readonly body?: unknown;
}

const stepsByReader = new WeakMap<ConsoleReader, readonly Step[]>();

/** The steps of the earlier calls, if this reader shows a console as those will leave it. */
export function earlierSteps(unifi: ConsoleReader): readonly Step[] | undefined {
  return stepsByReader.get(unifi);
}

const presentByReader = new WeakMap<ConsoleReader, ConsoleReader>();

/** The console as it is now, whether or not this reader shows planned steps. */
export function presentOf(unifi: ConsoleReader): ConsoleReader {
  return presentByReader.get(unifi) ?? unifi;
}

/** A console as steps that are only planned will leave it. Tools read it as they read the real one. */
export class PlannedConsole {
  private readonly projections: Projection[] = [];
  private readonly replies = new Map<string, PlannedReply>();
  private steps: readonly Step[] = [];
  private currentReader: ConsoleReader;

  constructor(
    private readonly present: ConsoleReader,
    private readonly handlers: StepHandlers,
  ) {
    this.currentReader = this.newReader();
  }

  get reader(): ConsoleReader {
    return this.currentReader;
  }

  /** Shows the console after these steps, which begin with those that it shows already. */
  async advanceTo(steps: readonly Step[]): Promise<void> {
    for (const step of steps.slice(this.steps.length)) {
      if (step.action === 'command') continue;
      const projected = await this.run((unifi) => this.handlers.of(step).project(step, unifi));
      this.projections.push(...projected);
    }
    this.steps = [...steps];
    this.currentReader = this.newReader();
  }

  /** Within `work`, every module that asks for this controller reads the planned state. */
  run<T>(work: (unifi: ConsoleReader) => Promise<T>): Promise<T> {
    return withPlannedState(this.reader, () => work(this.reader));
  }

  /** A new one for each state, so that nothing that was remembered by reader outlasts its state. */
  private newReader(): ConsoleReader {
    const reader = relayed(this.present, (read) => this.answer(read));
    stepsByReader.set(reader, this.steps);
    presentByReader.set(reader, this.present);
    return reader;
  }

  private async answer(read: Read): Promise<unknown> {
    const first = this.replies.get(read.key) ?? (await this.fetch(read));
    const held = this.replies.get(read.key) ?? first;
    const rows = this.projections
      .slice(held.applied)
      .filter(({ app = read.app }) => app === read.app)
      .reduce((each, projection) => project(projection, read.path, each, held), held.rows);
    const body = (rows === held.rows ? held.body : undefined) ?? held.wrap(rows);
    this.replies.set(read.key, { ...held, rows, body, applied: this.projections.length });
    return body;
  }

  private async fetch({ app, path, send }: Read): Promise<PlannedReply> {
    const empty = { ...noRows(app, path), applied: 0 };
    if (namesPlaceholder(path)) return empty;
    try {
      const body = await send();
      return { ...rowsIn(body), body, applied: 0 };
    } catch (error) {
      // An undo makes a record again under the id that it had.
      const isRemade = this.projections.some(({ id, made }) => made && isPathOf(id, path));
      if (isRemade && error instanceof ConsoleError) return empty;
      throw error;
    }
  }
}

/** The same array if the projection does not touch it. */
function project(
  { field, id, edit, made, only }: Projection,
  path: string,
  rows: readonly unknown[],
  { endsList }: ReplyRows,
): readonly unknown[] {
  const isAt = (end: string): boolean => path.endsWith(end);
  if (only && !only.some((part) => `${path}/`.includes(`${part}/`))) return rows;
  const index = rows.findIndex((row) => isFields(row) && (!field || textOf(row[field]) === id));
  if (index !== -1) {
    const edited = edit(fieldsIn(rows[index]));
    return edited ? rows.with(index, edited) : rows.toSpliced(index, 1);
  }
  const isShown = made && ((endsList && made.lists.some(isAt)) || isPathOf(id, path));
  return isShown ? [...rows, made.record] : rows;
}

function isPathOf(id: string, path: string): boolean {
  return path.endsWith(`/${id}`) || path.endsWith(`/${encodeURIComponent(id)}`);
}
