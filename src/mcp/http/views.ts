import { Injectable } from '@nestjs/common';
import { uniq } from 'es-toolkit/array';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../../auth/caller.js';
import { ToolError } from '../../common/errors.js';
import { memoizeWeakly } from '../../common/memoize-weakly.js';
import { nearest } from '../../common/text/suggest.js';
import { BUILT_IN_MODULES } from '../../config/variables.js';
import { Dispatcher } from '../../tools/dispatch/dispatcher.js';
import type { Listing, View } from '../../tools/tool-request.js';

const PARAMETERS = ['listing', 'modules', 'areas', 'readonly', 'elicitation'];
const VIEWS_PER_CALLER = 32;

/** Reads the query of `/mcp`. */
@Injectable()
export class Views {
  private readonly viewsOf = memoizeWeakly<Caller['grants'], LRUCache<string, View>>(
    () => new LRUCache({ max: VIEWS_PER_CALLER }),
  );

  constructor(private readonly dispatcher: Dispatcher) {}

  async of(caller: Caller, query: string): Promise<View> {
    const views = this.viewsOf(caller.grants);
    let view = views.get(query);
    if (view === undefined) {
      view = parseView(query, await this.dispatcher.list({ caller, view: { listing: 'full' } }));
      views.set(query, view);
    }
    return view;
  }
}

/** Names are checked against the caller's own tools, so a refusal tells it nothing new. */
function parseView(text: string, { tools }: Listing): View {
  const query = new URLSearchParams(text.toLowerCase());
  assertNoSlips([...query.keys()]);

  const values = (
    name: string,
    offered: string[],
    tolerated: readonly string[] = [],
  ): string[] | undefined => {
    if (!query.has(name)) return undefined;
    const given = uniq(query.getAll(name).flatMap((list) => list.split(/[\s,|]+/))).filter(Boolean);
    const known = [...offered, ...tolerated];
    if (given.length > 0 && given.every((value) => known.includes(value))) return given;
    throw new ToolError('invalid', `'${name}' in the URL takes: ${offered.join(', ')}.`);
  };
  const single = (name: string, offered: string[]): string | undefined => {
    const [value, ...others] = values(name, offered) ?? [];
    if (others.length > 0) throw new ToolError('invalid', `'${name}' in the URL takes one value.`);
    return value;
  };
  const flag = (name: string): boolean | undefined =>
    query.has(name) ? single(name, ['true', 'false']) === 'true' : undefined;
  const own = (key: 'module' | 'area'): string[] => uniq(tools.flatMap((tool) => tool[key] ?? []));

  return {
    listing: single('listing', ['full', 'core', 'compact']) as View['listing'],
    // One URL can then serve clients of different scopes. These names are no secret.
    modules: values('modules', own('module'), BUILT_IN_MODULES),
    areas: values('areas', own('area')),
    readonly: flag('readonly') ?? false,
    elicitation: flag('elicitation'),
  };
}

/** Gateways add parameters of their own, but a misspelt `readonly` must not go unnoticed. */
function assertNoSlips(names: string[]): void {
  for (const name of names.filter((given) => !PARAMETERS.includes(given))) {
    const meant = nearest(name, PARAMETERS);
    if (meant !== undefined) {
      throw new ToolError('invalid', `Unknown parameter '${name}'. Did you mean '${meant}'?`);
    }
  }
}
