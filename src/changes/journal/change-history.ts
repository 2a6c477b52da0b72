import { Injectable } from '@nestjs/common';
import { filterAsync, groupBy } from 'es-toolkit/array';
import { omit, omitBy } from 'es-toolkit/object';
import { isNil } from 'es-toolkit/predicate';
import type { Fields } from '../../common/json.js';
import { redact } from '../../common/redact.js';
import { someOf } from '../../common/text/some-of.js';
import { ChangePolicy } from '../change-policy.js';
import type { Actor } from '../context.js';
import { GRACE_MS, isDue } from '../ending/ending.js';
import { ConsoleIdentities } from '../identity/console-identities.js';
import type { ConsoleMatch } from '../identity/console-identity.js';
import type { Consequences } from '../plan/consequences.js';
import { OutsideChanges } from '../undo/outside-changes.js';
import { viewParts } from '../rollouts/part-states.js';
import { RolloutJournal } from '../rollouts/rollout-journal.js';
import { controllerShown, controllersOf, isRollout, nextEnd } from '../rollouts/rollout.js';
import { viewOf } from '../show/plan-view.js';
import { Withholding } from '../show/withholding.js';
import { SecretStore } from '../collect/secret-store.js';
import { EndingJournal } from './ending-journal.js';
import { Journal, type JournalEntry, type JournalQuery, noSuchChange } from './journal.js';
import { JournalUpkeep } from './journal-upkeep.js';
import { StepJournal } from './step-journal.js';

/** One listing reads this many entries; `before` reaches the ones behind them. */
export const MAX_ENTRIES = 1000;

const UNREADABLE =
  "This server's key cannot open the change, so it cannot say how far the steps got or undo them.";

const UNREACHABLE =
  'Changes made at another address are left out until the console answers, which shows whether they are its own.';

const ASK_AGAIN =
  'This was asked for before an upgrade and can no longer be approved. Ask for it again, or reject it.';

const UNATTENDED = 'No running server has ended it.';

const MAX_OVERDUE_NAMED = 10;

export const LISTED: readonly ConsoleMatch[] = ['same', 'unsure'];

/** The journal as one caller may see it: the changes in its scope, on this server's consoles. */
@Injectable()
export class ChangeHistory {
  constructor(
    private readonly identities: ConsoleIdentities,
    private readonly journal: Journal,
    private readonly stepJournal: StepJournal,
    private readonly endings: EndingJournal,
    private readonly upkeep: JournalUpkeep,
    private readonly policy: ChangePolicy,
    private readonly outside: OutsideChanges,
    private readonly rollouts: RolloutJournal,
    private readonly secrets: SecretStore,
    private readonly withholding: Withholding,
  ) {}

  async find(actor: Actor, id: string): Promise<JournalEntry> {
    const entry = await this.findInAnyScope(id);
    if (this.policy.covers(actor, entry)) return entry;
    throw noSuchChange(id);
  }

  /** As `find`, but also for a change that was made elsewhere. */
  async findToUndo(
    actor: Actor,
    id: string,
  ): Promise<Pick<JournalEntry, 'id' | 'controller' | 'origin_tool' | 'undoes'>> {
    const change = await this.outside.find(id.trim().toLowerCase());
    if (!change) return this.find(actor, id);
    const reader = { caller: actor.caller, controller: change.controller };
    const isInScope =
      this.policy.covers(actor, { ...change, step_tools: '' }) &&
      change.isShown((tool) => this.policy.mayRead(reader, tool));
    if (isInScope && (await this.identities.locate(change)) === 'same')
      return { ...change, undoes: null };
    throw noSuchChange(id);
  }

  async findInAnyScope(id: string): Promise<JournalEntry> {
    await this.upkeep.catchUp();
    const entry = await this.journal.find(id.trim().toLowerCase());
    if (entry && LISTED.includes(await this.locate(entry))) return entry;
    throw noSuchChange(id);
  }

  async list(
    actor: Actor,
    query: JournalQuery,
    asRow: (entry: JournalEntry) => Fields | Promise<Fields>,
  ): Promise<Fields[] | Fields> {
    await this.upkeep.catchUp();
    const { entries, notes, next } = await this.latest(actor, query);
    if (next)
      notes.push(
        `Only the latest ${entries.length} were read. Pass before: "${next}" for older ones.`,
      );
    const result = await Promise.all(entries.map(async (entry) => asRow(entry)));
    const note = [...(await this.overdueNote(actor, query)), ...notes].join(' ');
    return note === '' ? result : { result, ...(notes.length > 0 && { complete: false }), note };
  }

  /** With the plan, and how far each step got. Of a rollout, `controller` picks one site's plan. */
  async detailOf({ caller }: Actor, entry: JournalEntry, controller?: string): Promise<Fields> {
    const detail = await this.wholeDetailOf(entry, controller);
    const impact = await this.withholding.consequences(
      caller,
      entry,
      detail.impact as Consequences,
    );
    return this.withholding.reasons(caller, entry, { ...detail, impact });
  }

  private async wholeDetailOf(entry: JournalEntry, controller?: string): Promise<Fields> {
    const [{ steps, impact, undoable: _, ...end }, progress] = await Promise.all([
      this.journal.view(entry.id),
      this.stepJournal.progressIfReadable(entry.id),
    ]);
    // Until it is applied, only the plan says when it would end.
    const row = { ...(entry.ending === null && end), ...rowOf(entry) };
    if (isRollout(entry))
      return { ...row, impact, steps, ...(await this.partsOf(entry, controller)) };
    if (entry.keeps !== null) return { ...row, impact, steps };
    if (!progress) return { ...row, impact, steps, undoable: false, note: UNREADABLE };
    const byPosition = new Map(progress.map((item) => [item.position, item]));
    const detailed = steps.map((step, position) => {
      const reached = byPosition.get(position);
      if (!reached) return { ...step, state: 'not_sent' };
      const verification = redact(reached.verification, { secrets: reached.step.secrets });
      return { ...step, id: reached.step.id, state: reached.state, verification };
    });
    return { ...row, collect: await this.secrets.notice(entry.id), impact, steps: detailed };
  }

  /**
   * Cancels the end of an overdue change whose console this server no longer has, which would
   * otherwise be reported for ever. Undefined for any other change.
   */
  async abandonEnd(id: string): Promise<JournalEntry | undefined> {
    const entry = await this.journal.find(id.trim().toLowerCase());
    if (!entry || !isDue(entry, GRACE_MS) || (await this.locate(entry)) !== 'different')
      return undefined;
    await this.endings.cancel(entry.id);
    return entry;
  }

  /** Whether a change was made on this server's console. For a rollout, one of its sites will do. */
  async locate(entry: JournalEntry): Promise<ConsoleMatch> {
    const first = await this.identities.locate(entry);
    if (LISTED.includes(first) || controllersOf(entry).length === 1) return first;
    // Another server's rollout may be sealed with another key.
    const plans = await this.rollouts.plans(entry.id).catch(() => []);
    const places = await Promise.all(
      plans.map(({ intent: { controller, originTool }, identity, console }) =>
        this.identities.locate({
          controller,
          console,
          origin_tool: originTool,
          identity: JSON.stringify(identity),
        }),
      ),
    );
    return places.find((place) => LISTED.includes(place)) ?? first;
  }

  private async partsOf(entry: JournalEntry, controller?: string): Promise<Fields> {
    const parts = await this.rollouts.parts(entry.id);
    const site = parts.find((part) => part.controller === controller && part.stage === null);
    if (!site) {
      const collect = await this.secrets.noticeOfParts(parts.map(({ change_id }) => change_id));
      // Once it runs, its parts say when they end, since `keep_change` may have moved that.
      const next = omitBy(nextEnd(parts) ?? {}, isNil);
      const end = { undo_after: undefined, undo_at: undefined, ...next };
      const isHeld = entry.status.startsWith('pending');
      return { ...(!isHeld && end), ...viewParts(entry, parts), collect };
    }
    const plan = viewOf(await this.rollouts.plan(entry.id, site.position));
    return { ...plan, plans: undefined, controller, ...viewParts(entry, [site]) };
  }

  /** A rollout stands for its parts, unless the list is narrowed or a part is overdue. */
  private async withoutParts(
    actor: Actor,
    entries: JournalEntry[],
    { controller, status, ending, search }: JournalQuery,
  ): Promise<JournalEntry[]> {
    if (controller) return entries.filter((entry) => controllersOf(entry).includes(controller));
    if ((status ?? ending) || search?.startsWith('chg_')) return entries;
    const parts = groupBy(entries, ({ rollout_id }) => rollout_id ?? '');
    const listed = new Set<string | null>(
      await filterAsync(Object.keys(parts).filter(Boolean), async (id) => {
        const rollout = await this.journal.find(id);
        return rollout !== undefined && this.policy.covers(actor, rollout);
      }),
    );
    return entries
      .filter((entry) => !listed.has(entry.rollout_id) || isDue(entry, GRACE_MS))
      .map((entry) => (isRollout(entry) ? { ...entry, ...nextEnd(parts[entry.id] ?? []) } : entry));
  }

  /** On every page of the history, since an overdue change may be far down it. */
  private async overdueNote(actor: Actor, { status, controller }: JournalQuery): Promise<string[]> {
    if (status === 'pending_approval') return [];
    const inScope = (await this.journal.overdue())
      .filter((entry) => entry.controller === (controller ?? entry.controller))
      .filter((entry) => this.policy.covers(actor, entry));
    const here = await filterAsync(inScope, async (entry) =>
      LISTED.includes(await this.locate(entry)),
    );
    const ids = here.map(({ id }) => id);
    if (ids.length === 0) return [];
    const named = someOf(ids, MAX_OVERDUE_NAMED);
    return [
      `Past their end and still in force: ${named}. Each says why in ending_error; undo it or keep it.`,
    ];
  }

  /** Scope is judged here and not in SQL, which has no room for a condition for each of many sites. */
  async latest(
    actor: Actor,
    query: JournalQuery,
  ): Promise<{ entries: JournalEntry[]; notes: string[]; next?: string }> {
    const entries: JournalEntry[] = [];
    const notes = new Set<string>();
    for await (const batch of this.journal.list(query)) {
      const asked = await this.withoutParts(actor, batch, query);
      const inScope = asked.filter((entry) => this.policy.covers(actor, entry));
      const places = await Promise.all(inScope.map((entry) => this.locate(entry)));
      for (const [index, entry] of inScope.entries()) {
        if (places[index] === 'unreachable') notes.add(UNREACHABLE);
        if (!LISTED.some((match) => match === places[index])) continue;
        const oldest = entries.at(-1)?.created_at;
        // Entries of one instant stay together, or `before` would pass over some.
        if (entries.length >= (query.limit ?? MAX_ENTRIES) && entry.created_at !== oldest)
          return { entries, notes: [...notes], next: oldest };
        entries.push(await this.withholding.reasons(actor.caller, entry, entry));
      }
    }
    return { entries, notes: [...notes] };
  }
}

export function rowOf(stored: JournalEntry): Fields {
  const {
    id,
    undoable,
    console: label,
    identity,
    ...entry
  } = omit(stored, ['origin_tool', 'step_tools', 'scopes']);
  const controllers = isRollout(stored) && controllersOf(stored);
  const present = Object.entries(entry).filter(
    ([field, value]) => value !== null || field === 'client_id',
  );
  // Without an identity, the reader has to judge whose change it is.
  const madeOn = identity === null && {
    made_on: label,
    ...(entry.status === 'pending_approval' && { note: ASK_AGAIN }),
  };
  const late = entry.ending === 'scheduled' &&
    isDue(entry, GRACE_MS) && { ending_error: UNATTENDED };
  return {
    change_id: id,
    ...Object.fromEntries(present),
    ...(controllers && { controller: controllerShown(controllers), controllers }),
    ...madeOn,
    ...late,
    undoable: undoable === 1,
  };
}
