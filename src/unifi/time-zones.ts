import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { messageOf, ToolError } from '../common/errors.js';
import { growingTo } from '../common/growing-to.js';
import { type ConsoleReader, Consoles } from './console.js';
import { ConsoleRegistry } from './console-registry.js';

/** Reads the IANA name of a console's time zone. Empty if this application does not show it. */
type TimeZoneSource = (unifi: ConsoleReader) => Promise<string>;

/** A zone is set once, when a console is installed. */
const TTL_MS = 5 * 60_000;
const MAX_CONTROLLERS = 20_000;

/** The time zone of each controller. Modules say where to read it. */
@Injectable()
export class TimeZones {
  private readonly sources: TimeZoneSource[] = [];
  private readonly known = new LRUCache<string, string>({
    ...growingTo(MAX_CONTROLLERS),
    ttl: TTL_MS,
  });

  constructor(
    private readonly consoles: Consoles,
    private readonly registry: ConsoleRegistry,
  ) {}

  /** Sources are asked in the order in which they were added. */
  add(source: TimeZoneSource): void {
    this.sources.push(source);
  }

  /** Throws if no module can tell: a guess would put a clock time hours off. */
  async of(controller: string): Promise<string> {
    const known = this.known.get(controller);
    if (known) return known;
    const failures: unknown[] = [];
    // The cloud's report saves a request, and holds while the console is away.
    const reported = async (): Promise<string> =>
      this.registry.reported(controller)?.timeZone ?? '';
    for (const source of [reported, ...this.sources]) {
      try {
        const zone = await source(this.consoles.reader(controller));
        if (!(await isZone(zone))) continue;
        this.known.set(controller, zone);
        return zone;
      } catch (error) {
        failures.push(error);
      }
    }
    const [failure] = failures;
    throw new ToolError(
      failure instanceof ToolError ? failure.kind : 'unsupported',
      `The time zone of controller '${controller}' is not known, so give a duration (2h) or a time with its offset (2027-01-31T07:00+01:00).` +
        (failure ? ` ${messageOf(failure)}` : ''),
    );
  }

  /** Makes the next question ask the console again. */
  clear(): void {
    this.known.clear();
  }
}

async function isZone(name: string): Promise<boolean> {
  if (name === '') return false;
  const { IANAZone } = await import('luxon');
  return IANAZone.isValidZone(name);
}
