import { Injectable } from '@nestjs/common';
import type { IdMap } from '../apply/id-map.js';
import type { Change } from '../change.js';
import type { JournalEntry } from '../journal/journal.js';

/** Begins the id of a change that was made elsewhere, as `chg_` begins those of the journal. */
export const OUTSIDE_PREFIX = 'ext_';

/** A change that was made elsewhere. Its `origin_tool` is the plain tool that it equals. */
export interface OutsideChange extends Pick<
  JournalEntry,
  'id' | 'controller' | 'console' | 'identity' | 'origin_tool' | 'summary'
> {
  /** A caller who is denied one of the tools that show the change must not learn of it. */
  isShown(mayRead: (tool: string) => boolean): boolean;
  /** What takes it back. `ids` has the records that have been made again since. */
  inverse(ids: IdMap): Promise<Pick<Change, 'steps' | 'warnings' | 'needsConfirmation'>>;
}

type Source = (id: string) => Promise<OutsideChange | undefined>;

/** Lets `undo_change` take back the changes that a module has seen others make. */
@Injectable()
export class OutsideChanges {
  private readonly sources: Source[] = [];

  add(source: Source): void {
    this.sources.push(source);
  }

  async find(id: string): Promise<OutsideChange | undefined> {
    if (!id.startsWith(OUTSIDE_PREFIX)) return undefined;
    const found = await Promise.all(this.sources.map((source) => source(id)));
    return found.find((change) => change !== undefined);
  }
}
