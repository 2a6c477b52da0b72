import { Injectable } from '@nestjs/common';
import { within } from '../../common/async/deadline.js';
import { ToolError } from '../../common/errors.js';
import type { Fields } from '../../common/json.js';
import { Revealed } from '../../common/redact.js';
import { isPlaceholder } from '../../unifi/console.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import type { Step } from '../change.js';
import { ChangePolicy } from '../change-policy.js';
import type { Actor } from '../context.js';
import { ConsoleIdentities } from '../identity/console-identities.js';
import { ChangeHistory } from '../journal/change-history.js';
import { Journal, type JournalEntry } from '../journal/journal.js';
import { LANDED } from '../journal/progress.js';
import { StepJournal } from '../journal/step-journal.js';
import { type Outcome, withFacts } from '../outcome.js';
import { isRollout } from '../rollouts/rollout.js';
import { StepHandlers } from '../step-handlers.js';
import { deviations } from '../verify.js';
import type { StepSecret } from './draw-secrets.js';
import { SecretStore } from './secret-store.js';

/** A new passphrase may be just what cut this server off, so collecting does not wait long. */
const CHECK_WITHIN_MS = 3_000;
/** What the largest QR code holds at the operator page's level of error correction. */
const MAX_QR_BYTES = 2_331;

const OUTDATED = 'This has been changed or removed on the console since, so it may no longer work.';
const UNCHECKED = 'The console could not be asked whether this still works.';

/** Gives a change's new secrets to a person who could have made that change. */
@Injectable()
export class SecretCollector {
  constructor(
    private readonly consoles: ConsoleRegistry,
    private readonly identities: ConsoleIdentities,
    private readonly handlers: StepHandlers,
    private readonly history: ChangeHistory,
    private readonly journal: Journal,
    private readonly stepJournal: StepJournal,
    private readonly policy: ChangePolicy,
    private readonly store: SecretStore,
  ) {}

  async collect(id: string, actor: Actor): Promise<Outcome> {
    const entry = await this.history.find(actor, id);
    const { id: change_id, controller, event_id: operationId } = entry;
    return withFacts({ changeId: change_id, controller, operationId }, async () => {
      if (isRollout(entry))
        throw new ToolError('invalid', `${change_id} is a rollout. Give one site's own change_id.`);
      const { intent, steps } = await this.journal.plan(change_id);
      this.policy.assertAllowed(actor.caller, intent, steps);
      const kept = await this.store.open(change_id);
      if (!kept) throw nothingToCollect(entry);
      const warnings = await within(
        CHECK_WITHIN_MS,
        'The check',
        this.warningsOf(entry, kept.secrets),
      ).catch(() => kept.secrets.map(() => UNCHECKED));
      const items = kept.secrets.map(({ title, text, qr, filename }, index): Fields => {
        const shown = { text: new Revealed(text), qr: fitsQr(qr) ? new Revealed(qr) : undefined };
        return { title, ...shown, filename, warning: warnings[index] };
      });
      return {
        result: { change_id, controller, until: kept.until, items },
        facts: { result: { collected: kept.secrets.map(({ title }) => title) } },
      };
    });
  }

  /** For each secret, whether the console still has what its step wrote. */
  private async warningsOf(
    entry: JournalEntry,
    secrets: readonly StepSecret[],
  ): Promise<(string | undefined)[]> {
    const { id, controller, origin_tool } = entry;
    this.consoles.refresh(controller);
    const unifi = this.consoles.reader(controller);
    const ids = await this.stepJournal.ids(
      entry,
      await this.identities.readFor(controller, origin_tool),
    );
    const progress = await this.stepJournal.progress(id);
    const sent = new Map(progress.map(({ position, step }) => [position, ids.forUndoing(step)]));
    const warningOf = async (
      step: Step | undefined,
      fields: Fields,
    ): Promise<string | undefined> => {
      if (step?.action === 'command') return undefined;
      // The change was cut short before the console named the record.
      if (!step || isPlaceholder(step.id)) return UNCHECKED;
      const record = await this.handlers.of(step).read(step, unifi);
      return record && deviations(step, fields, record).length === 0 ? undefined : OUTDATED;
    };
    return Promise.all(
      secrets.map(({ position, fields }) => warningOf(sent.get(position), fields)),
    );
  }
}

function fitsQr(text: string | undefined): text is string {
  return !!text && Buffer.byteLength(text) <= MAX_QR_BYTES;
}

function nothingToCollect({ id, status }: JournalEntry): ToolError {
  const why = LANDED.includes(status)
    ? 'it made no secret, or the time to collect it has passed'
    : `it is ${status.replaceAll('_', ' ')}`;
  return new ToolError('not_found', `Change ${id} has nothing to collect: ${why}.`);
}
