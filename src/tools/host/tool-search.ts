import { Injectable } from '@nestjs/common';
import type MiniSearch from 'minisearch';
import { Catalogue } from '../catalogue/catalogue.js';
import { listedForm, type ToolDefinition } from '../catalogue/tool-definition.js';
import type { ListedTool } from '../tool-request.js';
import { readRequest } from './search-request.js';
import { intentOfTool, termMaker, tokenize } from './search-words.js';

const FIELD_WEIGHTS = { name: 1.5, keywords: 1.5, description: 1, args: 0.5 };
const INTENT_WEIGHT = 1.6;
const WRITE_FOR_QUESTION_WEIGHT = 0.5;
/** Stems that people use for nearly anything, while in a tool's name they mean one sort of record. */
const VAGUE_TERMS = new Set(['network', 'devic']);
const VAGUE_WEIGHT = 0.5;

/** Finds tools for a request in a user's everyday words. A question finds no destructive tool. */
@Injectable()
export class ToolSearch {
  private index?: Promise<MiniSearch>;

  constructor(private readonly catalogue: Catalogue) {}

  /** Best first, and only among `tools`. A tool that the query names comes before all others. */
  async find(query: string, tools: readonly ListedTool[]): Promise<ListedTool[]> {
    const index = await (this.index ??= this.build());
    const byName = new Map(tools.map((tool) => [tool.name, tool]));
    const { intent, isQuestion, text } = readRequest(query);
    const weightOf = (name: string): number => {
      const tool = byName.get(name);
      if (!tool || (isQuestion && tool.effect === 'destructive')) return 0;
      if (intentOfTool(tool) === intent) return INTENT_WEIGHT;
      return isQuestion ? WRITE_FOR_QUESTION_WEIGHT : 1;
    };
    // Only a word that no tool has is taken for a typo, or "block" would find "lock".
    const boostDocument = (name: string): number => Number(byName.has(name));
    const isUnknown = (term: string): boolean =>
      index.search(term, { processTerm: (same) => same, boostDocument }).length === 0;
    const hits = index.search(text, {
      boost: FIELD_WEIGHTS,
      boostDocument: weightOf,
      boostTerm: (term) => (VAGUE_TERMS.has(term) ? VAGUE_WEIGHT : 1),
      prefix: (term) => term.length > 3,
      fuzzy: (term) => term.length > 3 && isUnknown(term) && (term.length > 4 ? 2 : 1),
    });
    const named = query.toLowerCase().match(/\w+_[\w-]+/g) ?? [];
    const names = new Set([...named, ...hits.map(({ id }) => id as string)]);
    return [...names].flatMap((name) => byName.get(name) ?? []);
  }

  private async build(): Promise<MiniSearch> {
    const [{ default: Index }, { stemmer }] = await Promise.all([
      import('minisearch'),
      import('stemmer'),
    ]);
    const index = new Index({
      idField: 'name',
      fields: Object.keys(FIELD_WEIGHTS),
      tokenize,
      processTerm: termMaker(stemmer),
    });
    index.addAll(this.catalogue.tools.map(documentOf));
    return index;
  }
}

function documentOf(tool: ToolDefinition): Record<keyof typeof FIELD_WEIGHTS, string> {
  const args = Object.entries(listedForm(tool).inputSchema.properties ?? {});
  return {
    name: tool.name,
    keywords: tool.keywords ?? '',
    // "For offline ones use list_known_clients" says what this tool is not for.
    description: tool.description.replaceAll(/(?<=\. )[^.]*\buse \w+_[^.]*/g, ''),
    args: args
      .flatMap(([name, schema]) => [name, ...((schema.items ?? schema).enum ?? [])])
      .join(' '),
  };
}
