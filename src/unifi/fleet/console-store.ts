import { Injectable, Logger } from '@nestjs/common';
import { chunk, sortBy } from 'es-toolkit/array';
import { isEqual } from 'es-toolkit/predicate';
import { StartupError } from '../../common/errors.js';
import { type CloudSettings, Settings } from '../../config/settings.js';
import { Locks } from '../../store/locks.js';
import type { ConsoleNamesTable } from '../../store/schema.js';
import { Store } from '../../store/store.js';
import { isCalled, nameConsoles, slugOf } from './console-names.js';
import type { ReportedConsole } from './site-manager.js';

const LOCK = 'console_names';
const ROWS_AT_ONCE = 500;

/** A console that has been given a name. */
export interface NamedConsole {
  readonly name: string;
  readonly hostId: string;
  /** The name of the account that lists it. Null once none does. */
  readonly account: string | null;
  readonly title: string;
  /** Display names by short name. */
  readonly sites: ReadonlyMap<string, string>;
}

export interface Listing {
  readonly account: CloudSettings;
  readonly consoles: readonly ReportedConsole[];
}

/** Ties each name to one console for good, so that no grant or journal entry can pass to another. */
@Injectable()
export class ConsoleStore {
  private readonly logger = new Logger(ConsoleStore.name);

  constructor(
    private readonly settings: Settings,
    private readonly store: Store,
    private readonly locks: Locks,
  ) {}

  /** Reserves the local controllers' names, and gives the consoles that were named before. */
  async open(): Promise<NamedConsole[]> {
    const local = this.settings.controllers.map(({ name }) => consoleOf(name));
    const reserved = local.map((name) => ({ name, title: '', sites: '[]' }));
    if (reserved.length > 0 && this.settings.cloudAccounts.length > 0) {
      await this.store.db
        .insertInto('console_names')
        .values(reserved)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    const named = decode(await this.rows());
    const clash = named.find(({ name }) => local.includes(name));
    if (clash) {
      throw new StartupError(
        `The name '${clash.name}' belongs to the cloud console ${clash.hostId}, and so do its ` +
          'grants and changes. Give the local controller another name.',
      );
    }
    return named;
  }

  /** Names the new consoles and notes what has changed. Other accounts' consoles stay as they are. */
  save(listings: readonly Listing[]): Promise<NamedConsole[]> {
    return this.locks.withLock(LOCK, async () => {
      const rows = await this.rows();
      const before = new Map(rows.map((row) => [row.name, row]));
      const after = new Map(before);
      const answered = (row: ConsoleNamesTable): boolean =>
        listings.some(({ account }) => account.name === row.account);
      for (const row of rows.filter(answered)) after.set(row.name, { ...row, account: null });
      const names = await this.namesOf(listings, rows);
      for (const { account, consoles } of listings) {
        for (const reported of consoles) {
          const name = names.get(reported.hostId) ?? '';
          const held = after.get(name);
          // Of two accounts that list a console, the first that has answered and may use it has it.
          if (held && answered(held) && this.isServed(held)) continue;
          after.set(name, rowOf(name, account, reported, held));
        }
      }
      await this.write([...after.values()].filter((row) => !isEqual(row, before.get(row.name))));
      return decode([...after.values()]);
    });
  }

  private isServed({ name, host_id, account }: ConsoleNamesTable): boolean {
    return accountOf({ name, hostId: host_id ?? '', account }, this.settings) !== undefined;
  }

  private async namesOf(
    listings: readonly Listing[],
    rows: readonly ConsoleNamesTable[],
  ): Promise<Map<string | null, string>> {
    const names = new Map(rows.map(({ host_id, name }) => [host_id, name]));
    const listed = new Map(
      listings.flatMap(({ consoles }) => consoles.map((each) => [each.hostId, each] as const)),
    );
    const unnamed = [...listed.values()].filter(({ hostId }) => !names.has(hostId));
    if (unnamed.length === 0) return names;
    const taken = [...rows.map(({ name }) => name), ...(await this.namesInUse())];
    const given = nameConsoles(unnamed, taken);
    for (const { hostId, title } of unnamed.filter((each) => taken.includes(slugOf(each.title)))) {
      this.logger.warn(
        `The new console ${hostId} is called '${given.get(hostId)}', since '${slugOf(title)}' is ` +
          'taken. No grant, denial, approval rule or guardrail for that name holds for it.',
      );
    }
    return new Map([...names, ...given]);
  }

  /** Those of local controllers that were removed before the cloud was first used. */
  private async namesInUse(): Promise<string[]> {
    const { db } = this.store;
    const [entries, tokens] = await Promise.all([
      db
        .selectFrom('changes')
        .select('controller')
        .union(db.selectFrom('config_histories').select('controller'))
        .execute(),
      db.selectFrom('issued_tokens').select('scope').execute(),
    ]);
    const granted = tokens.flatMap(({ scope }) => scope.match(/(?<=@)[^|]+/g) ?? []);
    return [...entries.map(({ controller }) => controller), ...granted].map(consoleOf);
  }

  private rows(): Promise<ConsoleNamesTable[]> {
    return this.store.db.selectFrom('console_names').selectAll().execute();
  }

  /** A name that another process has given meanwhile fails the write, and is never handed over. */
  private async write(rows: readonly ConsoleNamesTable[]): Promise<void> {
    for (const part of chunk(rows, ROWS_AT_ONCE)) {
      await this.store.db
        .insertInto('console_names')
        .values(part)
        .onConflict((conflict) =>
          conflict.column('host_id').doUpdateSet((eb) => ({
            account: eb.ref('excluded.account'),
            title: eb.ref('excluded.title'),
            sites: eb.ref('excluded.sites'),
          })),
        )
        .execute();
    }
  }
}

/** The account through which this server reaches a console. Undefined if it may not, or cannot. */
export function accountOf(
  known: Pick<NamedConsole, 'name' | 'hostId' | 'account'>,
  { cloudAccounts }: Pick<Settings, 'cloudAccounts'>,
): CloudSettings | undefined {
  return cloudAccounts.find(
    ({ name, consoles }) =>
      name === known.account && (consoles?.some((entry) => isCalled(entry, known)) ?? true),
  );
}

/** The part of a controller's name by which a grant reaches all of its console's sites. */
export function consoleOf(controller: string): string {
  return controller.split('/', 1).join().trim().toLowerCase();
}

function rowOf(
  name: string,
  account: CloudSettings,
  { hostId, title, sites }: ReportedConsole,
  held: ConsoleNamesTable | undefined,
): ConsoleNamesTable {
  const pairs = sortBy(sites, ['name']).map((site) => [site.name, site.title]);
  return {
    name,
    host_id: hostId,
    account: account.name,
    // The cloud may have nothing to say of a console that is away.
    title: title || (held?.title ?? ''),
    sites: pairs.length === 0 && held ? held.sites : JSON.stringify(pairs),
  };
}

function decode(rows: readonly ConsoleNamesTable[]): NamedConsole[] {
  return rows.flatMap(({ host_id: hostId, sites, ...row }) =>
    hostId === null
      ? []
      : { ...row, hostId, sites: new Map(JSON.parse(sites) as [string, string][]) },
  );
}
