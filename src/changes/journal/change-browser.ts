import { Injectable } from '@nestjs/common';
import { compact, filterAsync, uniq } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import type { Fields } from '../../common/json.js';
import { Store } from '../../store/store.js';
import { ChangePolicy } from '../change-policy.js';
import { SecretStore } from '../collect/secret-store.js';
import type { Actor } from '../context.js';
import { PENDING_STATES } from '../ending/ending.js';
import { ConsoleIdentities } from '../identity/console-identities.js';
import { isRollout } from '../rollouts/rollout.js';
import { ChangeHistory, LISTED, rowOf } from './change-history.js';
import type { JournalQuery } from './journal-entry.js';
import { filterOf, LOCAL_CLIENT } from './journal-filter.js';
import { JournalUpkeep } from './journal-upkeep.js';

const PAGE_SIZE = 50;
/** What decides who may see a change, and on which server. */
const SCOPE_COLUMNS = [
  'controller',
  'origin_tool',
  'step_tools',
  'scopes',
  'console',
  'identity',
] as const;

export interface ChangePage<Row = Fields> {
  readonly rows: readonly Row[];
  /** The `before` of the next page. */
  readonly next?: string;
  readonly notes: readonly string[];
}

export interface ChangeNames {
  readonly tools: readonly string[];
  readonly clients: readonly string[];
}

/** The journal for a person who looks through it: a page at a time, however far back a match is. */
@Injectable()
export class ChangeBrowser {
  constructor(
    private readonly store: Store,
    private readonly identities: ConsoleIdentities,
    private readonly history: ChangeHistory,
    private readonly upkeep: JournalUpkeep,
    private readonly policy: ChangePolicy,
    private readonly secrets: SecretStore,
  ) {}

  async page(actor: Actor, query: JournalQuery): Promise<ChangePage> {
    await this.upkeep.catchUp();
    // A step's sentence may name any record that planning read.
    const searchesSentences = !actor.caller.grants.some(({ deny }) => deny);
    const asked = { ...query, searchesSentences, limit: PAGE_SIZE };
    const { entries, ...rest } = await this.history.latest(actor, asked);
    return { ...rest, rows: entries.map(rowOf) };
  }

  /** The changes that are running, have yet to end or have a secret to collect. */
  async open(actor: Actor): Promise<ChangePage> {
    await this.upkeep.catchUp();
    const { entries, ...rest } = await this.history.latest(actor, { isOpen: true });
    const rows = await Promise.all(
      entries.map(async (entry) => {
        const row: Fields = isRollout(entry)
          ? omit(await this.history.detailOf(actor, entry), ['steps', 'impact', 'plans'])
          : { ...rowOf(entry), collect: await this.secrets.notice(entry.id) };
        const isTimed = PENDING_STATES.some((state) => state === row.ending);
        const isOpen = entry.status === 'applying' || isTimed || row.collect;
        return isOpen ? row : undefined;
      }),
    );
    return { ...rest, rows: compact(rows) };
  }

  /** The tools and clients of the changes that the actor may see. */
  async names(actor: Actor, reach: JournalQuery['reach']): Promise<ChangeNames> {
    const groups = await this.store.db
      .selectFrom('changes')
      .select(['tool', 'client_id', ...SCOPE_COLUMNS])
      .distinct()
      .where((eb) => filterOf(eb, { reach }))
      .execute();
    const inScope = groups.filter((group) => this.policy.covers(actor, group));
    const here = await filterAsync(inScope, async (group) =>
      LISTED.includes(await this.identities.locate(group)),
    );
    return {
      tools: uniq(here.map(({ tool }) => tool)).sort(),
      clients: uniq(here.map(({ client_id }) => client_id ?? LOCAL_CLIENT)).sort(),
    };
  }
}
