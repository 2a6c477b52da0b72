import { Injectable } from '@nestjs/common';
import type { FoundEntry } from '../audit/search/audit-query.js';
import type { Caller } from '../auth/caller.js';
import { ChangeDescriber } from '../changes/show/change-describer.js';
import { fieldsIn, textOf } from '../common/json.js';

/** Gives each write in the audit log the title that its change has elsewhere. */
@Injectable()
export class EntryTitles {
  constructor(private readonly describer: ChangeDescriber) {}

  async addTo(reader: Caller, entries: readonly FoundEntry[]): Promise<FoundEntry[]> {
    const stored = await this.describer.titles(
      reader,
      entries.flatMap((entry) => changeOf(entry) ?? []),
    );
    return Promise.all(
      entries.map(async (entry) => {
        if (!entry.summary) return entry;
        const title = stored.get(changeOf(entry) ?? '') ?? (await this.fromResult(reader, entry));
        return { ...entry, title };
      }),
    );
  }

  /** For a dry run, or a change that the journal no longer has. */
  private async fromResult(reader: Caller, { result, summary }: FoundEntry): Promise<string> {
    return textOf((await this.describer.result(reader, { ...fieldsIn(result), summary })).summary);
  }
}

/** The dry run of an undo links to the change that it would undo, which has another title. */
function changeOf({ status, change }: FoundEntry): string | undefined {
  return status === 'dry_run' ? undefined : change;
}
