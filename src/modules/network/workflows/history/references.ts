import { leavesOf } from '../../../../internal.js';
import { idsOf, nameOf } from '../../core/index.js';
import { mapReferences } from '../config/entries.js';
import type { FileSection } from '../config/file-sections.js';
import type { SiteConfig } from '../config/site-config.js';
import type { Lists, RecordChange } from './record-change.js';

export const ZONES = 'firewall_zones';

export function referenceKey(section: string, id: string): string {
  return `${section} ${id}`;
}

/** What records are called at one note, including those that have been deleted since the last. */
export class NamesAtNote {
  private readonly former = new Map<string, string>();

  constructor(
    files: readonly FileSection[],
    private readonly config: SiteConfig,
    earlier: Lists,
  ) {
    for (const { name, section } of files) {
      for (const record of earlier.get(name) ?? []) {
        for (const id of idsOf(section.resource, record))
          this.former.set(referenceKey(name, id), nameOf(section.resource, record));
      }
    }
  }

  /** The names of the records that a change refers to, by `referenceKey`. */
  usedBy(file: FileSection, change: RecordChange): Record<string, string> {
    const names: Record<string, string> = {};
    const note = (section: string, id: string): string => {
      const key = referenceKey(section, id);
      const name = this.config.names.nameOf(section, id) ?? this.former.get(key);
      if (name) names[key] = name;
      return id;
    };
    if (change.isOrder) {
      for (const id of change.recordId.split('/')) note(ZONES, id);
      for (const id of leavesOf(change.before)) note(file.name, id);
    } else {
      for (const record of [change.before, change.after]) mapReferences(file, record ?? {}, note);
    }
    return names;
  }
}
