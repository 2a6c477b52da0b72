import { memoize } from 'es-toolkit/function';
import coerce from 'semver/functions/coerce.js';
import gte from 'semver/functions/gte.js';
import { objectId, uuid } from '../ids.js';
import type { Row, SimulatorOptions } from '../simulated-app.js';
import { epochSeconds } from '../time.js';

type Profile = NonNullable<SimulatorOptions['profile']>;

const VERSIONS: Record<Profile, string> = {
  9: '9.5.21',
  '10.0': '10.0.162',
  '10.1': '10.1.89',
  '10.3': '10.3.58',
  10: '10.6.106',
  11: '11.0.102',
};

export function networkVersion({ profile = 10 }: SimulatorOptions): string {
  return VERSIONS[profile];
}

/** One site's state. Configuration and history are tables of records in the private APIs' form. */
export class Site {
  readonly id: string;
  readonly externalId: string;
  /** The Network application's, such as `10.6.106`. */
  readonly version: string;
  /** What `stat/sta` adds to a known client while it is connected, by MAC. */
  readonly connections = new Map<unknown, Row>();
  /** When the simulator started, in seconds. History is laid out backwards from here. */
  readonly now = epochSeconds();
  /** False for a site on legacy firewall rules. */
  zoneBased: boolean;
  timeZone = 'UTC';
  /** Every site of the console, this one included. */
  siblings: readonly Site[] = [];
  /** Asked for each record that is seeded, so each answer is kept. */
  readonly isAtLeast = memoize((version: string) => gte(this.version, coerce(version) ?? version));

  private readonly tables = new Map<string, Row[]>();
  private issued = 0;

  constructor(
    readonly name: string,
    readonly description: string,
    readonly options: SimulatorOptions,
    /** Keeps its MACs apart from those of other sites. */
    readonly number: number,
  ) {
    this.version = networkVersion(options);
    this.id = this.idFrom(`${options.identity}:site:${name}`);
    // Unrelated consoles have been recorded with the same one.
    this.externalId = uuid(this.newId());
    this.zoneBased = this.isAtLeast('10');
  }

  /** The live table, such as `networkconf`, `user` or `system-log`. */
  rows(table: string): Row[] {
    const rows = this.tables.get(table) ?? [];
    this.tables.set(table, rows);
    return rows;
  }

  find(table: string, value: unknown, key = '_id'): Row | undefined {
    return value === undefined ? undefined : this.rows(table).find((row) => row[key] === value);
  }

  /** The id of the record with this name. */
  idOf(table: string, name: string): unknown {
    return this.find(table, name, 'name')?._id;
  }

  remove(table: string, row: Row): void {
    const rows = this.rows(table);
    rows.splice(rows.indexOf(row), 1);
  }

  newId(): string {
    return this.idFrom(`${this.name}:${this.issued++}`);
  }

  /** Known clients that are on the network now. */
  connectedUsers(): Row[] {
    return this.rows('user').filter(({ mac, blocked }) => !blocked && this.connections.has(mac));
  }

  /** A known client as `stat/sta` shows it. */
  withConnection(user: Row): Row {
    return Object.assign({}, user, this.connections.get(user.mac));
  }

  private idFrom(seed: string): string {
    return (this.isAtLeast('11') ? uuid : objectId)(seed);
  }
}
