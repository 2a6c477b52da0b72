import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Kysely } from 'kysely';
import { Consoles, type Fields, invert, type Step, ToolError } from '../../../../index.js';
import {
  backOff,
  type ClaimedWork,
  ConsoleIdentities,
  type Database,
  DueWork,
  messageOf,
  type Retry,
  Settings,
  Webhook,
} from '../../../../internal.js';
import { Descriptions, NetworkApi, RECORD_STEP } from '../../core/index.js';
import { withPlacement } from '../../firewall/policies/placement.js';
import { pairOrders } from '../../firewall/policies/pair-orders.js';
import { Guardrails } from '../../reachability/guardrails/guardrails.js';
import { accessChangeOf } from '../../reachability/impact/access-change.js';
import { afterSteps, mayChangeAccess, modelOf } from '../../reachability/site/planned-records.js';
import { readSiteView } from '../../reachability/site/site-view.js';
import { type FileSection, fileSectionsOf } from '../config/file-sections.js';
import { labelOfSsid } from '../../reachability/ends.js';
import { ChangeView, UNRESTRICTED } from './change-view.js';
import { type History, HistoryStore } from './history-store.js';
import { actionOf, changedFields, type RecordChange } from './record-change.js';

const WORK = 'configuration alert';
const EVENT = 'config.changed_elsewhere';
/** About five minutes of trying, after which the webhook hears that the effect is unknown. */
const MAX_ATTEMPTS = 9;
const MAX_JUDGED = 100_000;
const MAX_LISTED = 50;

/** Tells the webhook of changes made elsewhere that open access or break a guardrail. */
@Injectable()
export class Announcer implements OnModuleInit {
  constructor(
    private readonly settings: Settings,
    private readonly dueWork: DueWork,
    private readonly webhook: Webhook,
    private readonly consoles: Consoles,
    private readonly identities: ConsoleIdentities,
    private readonly network: NetworkApi,
    private readonly descriptions: Descriptions,
    private readonly guardrails: Guardrails,
    private readonly store: HistoryStore,
  ) {}

  onModuleInit(): void {
    this.dueWork.handle(WORK, (work) => this.judge(work));
  }

  /** As due work, so that one server does it, even if a command took the note. */
  schedule({ id, noted_at }: History, db: Kysely<Database>): Promise<void> {
    const work = { kind: WORK, key: `${id} ${noted_at}`, lane: id, dueAt: new Date() };
    return this.dueWork.schedule(work, db);
  }

  private async judge({ key, attempts }: ClaimedWork): Promise<Retry | void> {
    const [id = '', at] = key.split(' ');
    const history = this.settings.changes.webhook && (await this.store.history(id));
    if (!history) return undefined;
    const files = fileSectionsOf(this.descriptions);
    const view = new ChangeView(files, UNRESTRICTED);
    const query = { sections: files.map(({ name }) => name), from: at, to: at, isOwn: false };
    const changes = (await this.store.changes(history, { ...query, limit: MAX_JUDGED })).map(
      (change) => {
        const file = view.fileOf(change) as FileSection;
        const unlocks = isMadeOpen(change)
          ? [
              `Anyone in range can join ${labelOfSsid(view.nameOf(file, change))} without a password.`,
            ]
          : [];
        return { change, file, unlocks, inverse: inverseOf(file, change) };
      },
    );
    const relevant = changes.filter(
      ({ inverse, unlocks }) => unlocks.length > 0 || inverse.some(mayChangeAccess),
    );
    if (relevant.length === 0) return undefined;

    let effect: Fields | undefined;
    try {
      effect = await this.effectOf(
        history,
        relevant.flatMap(({ inverse }) => inverse),
        relevant.flatMap(({ unlocks }) => unlocks),
      );
    } catch (error) {
      if (attempts < MAX_ATTEMPTS) return { retryInMs: backOff(attempts) };
      const unknown = [`They may open access: ${messageOf(error)}`];
      effect = { impact: { access: { opens: [], closes: [], unknown } } };
    }
    if (!effect) return undefined;
    const rows = relevant.slice(0, MAX_LISTED).map(({ file, change }) => view.row(file, change));
    const about = { controller: history.controller, noted_at: at, total: relevant.length };
    // A failure has the work tried again, so the event outlasts a crash or a receiver that is down.
    return this.webhook.deliver(EVENT, { ...about, changes: rows, ...effect });
  }

  /** The site as it is, against the same with these steps. Undefined if it is no less safe. */
  private async effectOf(
    history: History,
    inverse: readonly Step[],
    unlocks: readonly string[],
  ): Promise<Fields | undefined> {
    const { controller } = history;
    const isHere =
      this.consoles.names().includes(controller) &&
      (await this.store.historyOf(controller, await this.identities.read(controller, 'network')))
        ?.id === history.id;
    if (!isHere) throw new ToolError('unavailable', 'This server does not reach that console.');
    const after = await readSiteView(this.network.on(controller), UNRESTRICTED);
    const records = afterSteps(after.records, inverse);
    const views = { before: { records, model: modelOf(records) }, after };
    const traffic = await accessChangeOf(views);
    const access = { ...traffic, opens: [...unlocks, ...traffic.opens] };
    const guardrails = this.guardrails.breachOf(views, controller);
    const opens = access.opens.length > 0 || access.unknown !== undefined;
    return opens || guardrails ? { impact: { access }, guardrails } : undefined;
  }
}

/** The site's model says what a WLAN's clients reach, and not who may become one. */
function isMadeOpen({ section, before, after }: RecordChange): boolean {
  const isOpen = (wlan?: Fields): boolean => wlan?.security === 'open' && wlan.enabled !== false;
  return section === 'wlans' && isOpen(after) && !isOpen(before);
}

/** Steps for the site's model alone. They are never sent. */
function inverseOf(file: FileSection, change: RecordChange): Step[] {
  const { recordId: id, before, after, isOrder, place } = change;
  const fields = before && after && !isOrder ? changedFields(file, before, after) : undefined;
  const part = (record?: Fields): Fields | null =>
    record && fields
      ? Object.fromEntries(fields.map((field) => [field, record[field] ?? null]))
      : (record ?? null);
  const step = invert({
    kind: RECORD_STEP,
    tool: '',
    type: (isOrder ? pairOrders : file.section.resource).type,
    name: '',
    id,
    action: actionOf(change),
    before: part(before),
    after: part(after),
    context: place,
  });
  return withPlacement(step);
}
