import { Injectable } from '@nestjs/common';
import type MiniSearch from 'minisearch';
import { Catalogue } from '../catalogue.js';
import type { ListedTool } from '../tool-request.js';

const STOP_WORDS = new Set(
  'a an and are at be by can do does for from how i in is it me my of on or our please that the there this to we with you'.split(
    ' ',
  ),
);

/** Finds tools by a user's everyday words. */
@Injectable()
export class ToolSearch {
  private index?: Promise<MiniSearch>;

  constructor(private readonly catalogue: Catalogue) {}

  /** Best first, and only among `tools`. */
  async find(query: string, tools: readonly ListedTool[]): Promise<ListedTool[]> {
    const byName = new Map(tools.map((tool) => [tool.name, tool]));
    const hits = (await (this.index ??= this.build())).search(query);
    return hits.flatMap(({ id }) => byName.get(id as string) ?? []);
  }

  private async build(): Promise<MiniSearch> {
    const [{ default: Index }, { stemmer }] = await Promise.all([
      import('minisearch'),
      import('stemmer'),
    ]);
    const index = new Index({
      idField: 'name',
      fields: ['name', 'keywords', 'description', 'area'],
      processTerm: (term) => (STOP_WORDS.has(term.toLowerCase()) ? null : stemmer(term)),
      searchOptions: {
        boost: { name: 2, keywords: 2 },
        prefix: (term) => term.length > 3,
        fuzzy: (term) => (term.length > 4 ? 1 : false),
      },
    });
    index.addAll(this.catalogue.tools);
    return index;
  }
}
