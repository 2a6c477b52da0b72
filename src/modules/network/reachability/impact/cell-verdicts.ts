import { groupBy, uniq } from 'es-toolkit/array';
import { sumBy } from 'es-toolkit/math';
import { type ChangedCells, flatMapInTurns } from '../../../../internal.js';
import type { When } from '../../model/index.js';
import { type End, gatewayEnd, internetEnd, networkEnd } from '../ends.js';
import { partsOf, verdictOf } from '../parts.js';
import { networkRecord, type SiteView } from '../site-view.js';
import type { Views } from './places.js';

/** Each cell costs a plan two questions. In a larger picture, cells only say which way they change. */
const MAX_CELLS = 64;

type CellVerdict = NonNullable<ChangedCells['before']>;

/** The same cells, each with its verdict before and after the plan. */
export async function withVerdicts(
  views: Views,
  blocks: readonly ChangedCells[],
): Promise<readonly ChangedCells[]> {
  if (sumBy(blocks, ({ from, to }) => from.length * to.length) > MAX_CELLS) return blocks;
  const rows = blocks.flatMap((block) => block.from.map((source) => ({ ...block, source })));
  return flatMapInTurns(rows, ({ change, source, to }) => {
    const cells = to
      .filter((target) => target !== source)
      .map((target) => ({ target, ...verdictsOf(views, source, target) }));
    return Object.values(groupBy(cells, ({ before, after }) => `${before} ${after}`)).map(
      (alike) => ({
        change,
        from: [source],
        to: alike.map(({ target }) => target),
        before: alike[0]?.before,
        after: alike[0]?.after,
      }),
    );
  });
}

function verdictsOf(
  views: Views,
  source: string,
  target: string,
): Pick<ChangedCells, 'before' | 'after'> {
  const [from, to] = [idOf(views, source), idOf(views, target)];
  if (!from || !to) return {};
  return { before: verdictIn(views.before, from, to), after: verdictIn(views.after, from, to) };
}

/** By its id a network is found on both sides, even if renamed. Undefined if two share the name. */
function idOf({ before, after }: Views, name: string): string | undefined {
  const networks = [...before.model.networks, ...after.model.networks];
  const ids = uniq(networks.filter((each) => each.name === name).map(({ id }) => id));
  if (name === 'internet' || name === 'gateway') ids.push(name);
  return ids.length === 1 ? ids[0] : undefined;
}

function endIn(view: SiteView, id: string): End | undefined {
  if (id === 'internet') return internetEnd(view);
  if (id === 'gateway') return gatewayEnd(view);
  const network = view.model.networks.find((each) => each.id === id);
  const isOn = network && networkRecord(view, network).enabled !== false;
  return isOn ? networkEnd(view, network) : undefined;
}

function verdictIn(view: SiteView, source: string, target: string): CellVerdict {
  const [from, to] = [endIn(view, source), endIn(view, target)];
  if (!from || !to) return 'absent';
  const ask = (at?: When): CellVerdict =>
    verdictOf(partsOf(view.model, { from, to, service: { at } }));
  const verdict = ask();
  if (verdict !== 'unknown') return verdict;
  // A plan holds no clock, so what a schedule opens at some times is partly open.
  const [best, worst] = [ask('best'), ask('worst')];
  if (best === 'unknown' || worst === 'unknown') return 'unknown';
  return best === worst ? best : 'partial';
}
