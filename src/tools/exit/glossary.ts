import { Injectable } from '@nestjs/common';
import type { Fields } from '../../common/json.js';

/** Where to find the names of one sort of record. */
export interface NameSource {
  /** The tool that lists the records. A caller who is denied it gets none of their names. */
  readonly list: string;
  /** The fields that refer to one, at any depth. `list_guests.mac` holds for that tool alone. */
  readonly fields: readonly string[];
  /** The field of the record that they hold. Defaults to its `_id` or `id`. */
  readonly key?: string;
  /** Fields in which a row itself holds one such key and its name. That saves the read. */
  readonly inRow?: { readonly key: string; readonly name: string };
  /** A cheaper read of the same records than the tool's. */
  readonly read?: (controller: string) => Promise<readonly Fields[]>;
}

/** What the fields in one module's replies mean, so that the exit can add names and units. */
export interface Glossary {
  readonly names?: readonly NameSource[];
  /**
   * For a figure whose name lacks its unit or direction: the name under which to show it as well.
   * `list_switch_ports.speed` holds for that tool alone, and `storage.used` inside `storage` alone.
   */
  readonly figures?: Readonly<Record<string, string>>;
  /** Tools and fields that hold a document or a call, to which nothing may be added. */
  readonly verbatim?: readonly string[];
}

@Injectable()
export class Glossaries {
  private readonly byModule = new Map<string | undefined, Glossary>();

  /** Call it in `onModuleInit`. A module may add several. */
  add(module: string, glossary: Glossary): void {
    const { names = [], figures, verbatim = [] } = this.of(module);
    this.byModule.set(module, {
      names: [...names, ...(glossary.names ?? [])],
      figures: { ...figures, ...glossary.figures },
      verbatim: [...verbatim, ...(glossary.verbatim ?? [])],
    });
  }

  of(module: string | undefined): Glossary {
    return this.byModule.get(module) ?? {};
  }
}
