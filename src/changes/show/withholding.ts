import { Injectable } from '@nestjs/common';
import type { Caller } from '../../auth/caller.js';
import { KnownNames } from '../../auth/known-names.js';
import { ToolError } from '../../common/errors.js';
import { type Fields, recordsIn, textOf } from '../../common/json.js';
import { someOf } from '../../common/text/some-of.js';
import { ChangePolicy } from '../change-policy.js';
import { Journal, type JournalEntry } from '../journal/journal.js';
import type { Outcome } from '../outcome.js';
import { changesAccess, type Consequences, hasText } from '../plan/consequences.js';
import { forReader } from '../plan/references.js';
import { controllersOf, isRollout, scopesOf, STOPPED_BY } from '../rollouts/rollout.js';

const MAX_NAMED = 3;

/**
 * A change's consequences, and the reasons why it could not be planned again, are worded with the
 * requester's rights. This keeps them from a reader who is denied a list that they may draw on.
 */
@Injectable()
export class Withholding {
  constructor(
    private readonly names: KnownNames,
    private readonly policy: ChangePolicy,
    private readonly journal: Journal,
  ) {}

  /** The read tools that the text may draw on. Errors and earlier releases do not say which. */
  sourcesOf(entry: JournalEntry, impact?: Consequences): readonly string[] {
    if (impact?.drawn_from) return impact.drawn_from;
    if (impact && !hasText(impact) && impact.references.length === 0) return [];
    const { tools } = this.names.known();
    const used = new Set(
      scopesOf(entry).flatMap((scope) => `${scope.origin_tool} ${scope.step_tools}`.split(' ')),
    );
    const modules = new Set(tools.filter(({ name }) => used.has(name)).map(({ module }) => module));
    return tools.flatMap(({ name, effect, module }) =>
      effect === 'read' && modules.has(module) ? name : [],
    );
  }

  /** Ends a sentence on why the text is withheld. Undefined if the reader may see it. */
  async whyWithheld(
    reader: Caller,
    entry: JournalEntry,
    impact?: Consequences,
  ): Promise<string | undefined> {
    if (!reader.grants.some(({ deny }) => deny)) return undefined;
    const controllers = controllersOf(entry);
    const lacks = (tool: string, requester?: Caller): boolean =>
      controllers.some(
        (controller) =>
          !this.policy.mayRead({ caller: reader, controller }, tool) &&
          (!requester || this.policy.mayRead({ caller: requester, controller }, tool)),
      );
    const denied = this.sourcesOf(entry, impact).filter((tool) => lacks(tool));
    if (denied.length === 0) return undefined;
    // What the requester was denied too is not in the text.
    const requester = (await this.journal.planIfReadable(entry.id))?.intent.caller;
    const tools = denied.filter((tool) => lacks(tool, requester));
    if (tools.length === 0) return undefined;
    return `may name records that you may not list (${someOf(tools, MAX_NAMED)}).`;
  }

  async consequences(
    reader: Caller,
    entry: JournalEntry,
    impact: Consequences,
  ): Promise<Consequences> {
    const why = await this.whyWithheld(reader, entry, impact);
    const mayRead = (tool: string): boolean =>
      controllersOf(entry).every((controller) =>
        this.policy.mayRead({ caller: reader, controller }, tool),
      );
    return forReader(why ? withoutText(impact, why) : impact, mayRead);
  }

  /** `row` is the entry itself, or a view of it with its parts. */
  async reasons<Row extends object>(reader: Caller, entry: JournalEntry, row: Row): Promise<Row> {
    const mayHaveAny = entry.status === 'refused' || entry.ending === 'blocked' || isRollout(entry);
    const why = mayHaveAny && (await this.whyWithheld(reader, entry));
    if (!why) return row;
    // Any other error is the console's answer to a step.
    const hidesError = entry.status === 'refused' || isRollout(entry);
    return withoutReasons(row as Fields, reasonNotice(why), hidesError) as Row;
  }

  /** For whoever has approved or stopped a rollout. */
  async outcome(reader: Caller, entry: JournalEntry, outcome: Outcome): Promise<Outcome> {
    if ('result' in outcome)
      return { ...outcome, result: await this.reasons(reader, entry, outcome.result) };
    const { error } = outcome;
    if (!(error instanceof ToolError)) return outcome;
    const whole = { ...error.details, error: error.message };
    const { error: message, ...details } = await this.reasons(reader, entry, whole);
    return { ...outcome, error: new ToolError(error.kind, message, details) };
  }

  /** For an approver, when planning the change again has failed. */
  async refusal(reader: Caller, entry: JournalEntry, error: unknown): Promise<unknown> {
    const why = error instanceof ToolError && (await this.whyWithheld(reader, entry));
    return why ? new ToolError(error.kind, `Nothing was changed. ${reasonNotice(why)}`) : error;
  }
}

function reasonNotice(why: string): string {
  return `The reason is withheld, since it ${why}`;
}

function withoutReasons(row: Fields, notice: string, hidesError: boolean): Fields {
  const shown: Record<string, unknown> = { ...row };
  if (hidesError && row.error && !textOf(row.error).startsWith(STOPPED_BY)) shown.error = notice;
  if (row.ending === 'blocked') shown.ending_error = notice;
  for (const parts of ['sites', 'stages'].filter((field) => row[field]))
    shown[parts] = recordsIn(row[parts]).map((part) => withoutReasons(part, notice, true));
  return shown;
}

/** Each kind of consequence still shows that it is there, so that none passes for absent. */
function withoutText(impact: Consequences, why: string): Consequences {
  const { access, cuts_off_server, confirm_because } = impact;
  return {
    access: changesAccess(access)
      ? {
          opens: [],
          closes: [],
          unknown: ['What it opens and closes is withheld from you.'],
          conditions: access?.conditions,
          exposes: access?.exposes && 'It lays much open to the internet.',
          fingerprint: access?.fingerprint,
        }
      : access,
    // Those of an earlier release do not say which tool lists them.
    references: impact.references.filter(({ listTool }) => impact.drawn_from ?? listTool),
    connected_clients: impact.connected_clients,
    warnings: [`Some consequences of this change are withheld, since they ${why}`],
    cuts_off_server: cuts_off_server && 'This may cut this server off from the console.',
    confirm_because: confirm_because && 'It needs confirming, for a reason that is withheld.',
  };
}
