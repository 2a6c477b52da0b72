import { uniq } from 'es-toolkit/array';
import { fieldsIn, itemsIn, textOf } from '../common/json.js';

/** The steps' sentences follow this, so that a search can leave them out. */
export const BEFORE_SENTENCES = '\n';

/** Text as it is stored for searching and as it is searched for. Accents go, and `_` and `-` are spaces. */
export function searchable(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/\p{Mark}/gu, '')
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ');
}

/**
 * The `search_text` of a change: its own words, and the tools and records of its steps. `view` is
 * the plan as it is shown, so it holds no secret. The records that a change only affects are left
 * out, since a reader may be denied them.
 */
export function searchTextOf(words: readonly unknown[], view: unknown): string {
  const { steps, plans } = fieldsIn(view);
  const groups = itemsIn(plans).map(fieldsIn);
  const allSteps = [steps, ...groups.map((group) => group.steps)].flatMap(itemsIn).map(fieldsIn);
  const texts = [
    ...words,
    ...groups.flatMap(({ controllers, summary }) => [...itemsIn(controllers), summary]),
    ...allSteps.flatMap(({ tool, name, diff }) => [
      tool,
      name,
      fieldsIn(fieldsIn(diff).name).after,
    ]),
  ];
  return [texts, allSteps.flatMap(({ sentence, details }) => [sentence, ...itemsIn(details)])]
    .map((some) => searchable(uniq(some.map(textOf)).join(' ')))
    .join(BEFORE_SENTENCES);
}
