import { Injectable } from '@nestjs/common';
import { allows } from '../../auth/grants.js';
import type { ChangeStatus } from '../../changes/change-record.js';
import { Journal, type JournalEntry } from '../../changes/journal.js';
import { JournalUpkeep } from '../../changes/journal-upkeep.js';
import { StepJournal } from '../../changes/step-journal.js';
import { ToolError } from '../../common/errors.js';
import type { Fields } from '../../common/json.js';
import { redact } from '../../common/redact.js';
import { Consoles } from '../../unifi/console.js';
import { Catalogue } from '../catalogue.js';
import type { ListRequest } from '../tool-request.js';
import { ChangePolicy } from './change-policy.js';

/** One listing reads this many entries; `before` reaches the ones behind them. */
export const MAX_ENTRIES = 1000;

/** The journal as one caller may see it. */
@Injectable()
export class ChangeHistory {
  constructor(
    private readonly consoles: Consoles,
    private readonly catalogue: Catalogue,
    private readonly journal: Journal,
    private readonly stepJournal: StepJournal,
    private readonly upkeep: JournalUpkeep,
    private readonly policy: ChangePolicy,
  ) {}

  /** The same error for a change that does not exist and for one outside the caller's scope. */
  async find(request: ListRequest, id: string): Promise<JournalEntry> {
    await this.upkeep.catchUp();
    const entry = await this.journal.find(id.trim().toLowerCase());
    if (entry && this.policy.covers(request, entry)) return entry;
    throw new ToolError('not_found', `No change has the id '${id}'.`);
  }

  async list(
    request: ListRequest,
    filter: { status?: ChangeStatus; before?: string; controller?: string },
    asRow: (entry: JournalEntry) => Fields | Promise<Fields>,
  ): Promise<Fields[] | Fields> {
    await this.upkeep.catchUp();
    const writers = this.catalogue.moduleTools.filter((tool) => tool.effect !== 'read');
    const controllers =
      filter.controller === undefined ? this.consoles.names() : [filter.controller];
    const scope = new Map(
      controllers.map((name) => [
        name,
        writers.filter((tool) => allows(request.caller, tool, name)).map((tool) => tool.name),
      ]),
    );
    const entries = await this.journal.list({ ...filter, scope, limit: MAX_ENTRIES });
    const result = await Promise.all(
      entries
        .filter((entry) => this.policy.covers(request, entry))
        .map(async (entry) => asRow(entry)),
    );
    if (entries.length < MAX_ENTRIES) return result;
    const note = `Only the latest ${MAX_ENTRIES} were read. Pass before: "${entries.at(-1)?.created_at}" for older ones.`;
    return { result, complete: false, note };
  }

  /** With the plan, and how far each step got. */
  async detailOf(entry: JournalEntry): Promise<Fields> {
    const [{ steps, impact }, progress] = await Promise.all([
      this.journal.view(entry.id),
      this.stepJournal.progress(entry.id),
    ]);
    const byPosition = new Map(progress.map((item) => [item.position, item]));
    const detailed = steps.map((step, position) => {
      const reached = byPosition.get(position);
      if (!reached) return { ...step, state: 'not_sent' };
      const verification = redact(reached.verification, { secrets: reached.step.secrets });
      return { ...step, id: reached.step.id, state: reached.state, verification };
    });
    return { ...rowOf(entry), impact, steps: detailed };
  }
}

export function rowOf({
  id,
  undoable,
  origin_tool: _origin,
  step_tools: _tools,
  console: _console,
  ...entry
}: JournalEntry): Fields {
  const present = Object.entries(entry).filter(
    ([field, value]) => value !== null || field === 'client_id',
  );
  return { change_id: id, ...Object.fromEntries(present), undoable: undoable === 1 };
}
