import { within } from '../../common/async/deadline.js';
import { type Fields, textOf } from '../../common/json.js';
import type { LookedUp } from './annotator.js';
import type { NameSource } from './glossary.js';
import { type WriteTime, writeUtc } from './times.js';

/** A source of names, or the site's time zone. */
export type Subject = NameSource | 'zone';
type Found = ReadonlyMap<string, string> | WriteTime | undefined;

/** A reply that is ready waits no longer than this for what would only make it easier to read. */
const MAX_WAIT_MS = 2_000;

/**
 * The lookups of one call. Asking for what is not known yet starts its lookup and gives nothing, so
 * a reply is shaped again once those have ended. One that fails or is late stays unknown.
 */
export class Lookups implements LookedUp {
  /** What the reply has asked for. */
  readonly used = new Set<Subject>();
  private readonly found = new Map<string, Map<Subject, Found>>();
  private pending: Promise<unknown>[] = [];
  private running = 0;

  constructor(
    private readonly lookUp: (controller: string, subject: Subject) => Promise<Found>,
    private readonly takesFromRows: (controller: string, source: NameSource) => boolean,
  ) {}

  get isWaiting(): boolean {
    return this.pending.length > 0;
  }

  names(controller: string, source: NameSource): ReadonlyMap<string, string> | undefined {
    this.used.add(source);
    return this.start(controller, source) as ReadonlyMap<string, string> | undefined;
  }

  nameIn(row: Fields, key: string, controller: string, source: NameSource): string | undefined {
    const { inRow } = source;
    return inRow && row[inRow.key] === key && this.takesFromRows(controller, source)
      ? textOf(row[inRow.name])
      : undefined;
  }

  timeWriter(controller: string): WriteTime {
    this.used.add('zone');
    return (this.start(controller, 'zone') as WriteTime | undefined) ?? writeUtc;
  }

  start(controller: string, subject: Subject): Found {
    const known = this.found.get(controller) ?? new Map<Subject, Found>();
    if (known.has(subject)) return known.get(subject);
    this.found.set(controller, known.set(subject, undefined));
    const keep = (found?: Found): void => {
      known.set(subject, found);
      this.running--;
    };
    this.running++;
    this.pending.push(this.lookUp(controller, subject).then(keep, () => keep()));
    return undefined;
  }

  async finish(): Promise<void> {
    const begun = this.pending.splice(0);
    // Most have ended while the console answered the read itself.
    if (this.running > 0) await within(MAX_WAIT_MS, () => {}, Promise.all(begun));
  }
}
