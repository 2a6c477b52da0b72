import { groupBy, uniq } from 'es-toolkit/array';
import { once } from 'es-toolkit/function';
import { sumBy } from 'es-toolkit/math';
import { type ChangedCells, flatMapInTurns } from '../../../../internal.js';
import type { When } from '../../model/index.js';
import { type End, gatewayEnd, internetEnd, networkEnd } from '../ends.js';
import { partsOf, verdictOf } from '../parts.js';
import { networkRecord, type SiteView } from '../site/site-view.js';
import { describeServices } from '../words/words.js';
import { changedCellsOf } from './changed-cells.js';
import type { AccessEntry } from './merge.js';
import type { Views } from './places.js';

/** Each cell costs a plan two questions. In a larger picture, cells only say which way they change. */
const MAX_CELLS = 64;
/** What fits in a cell. The plan's sentences say the rest. */
const MAX_PORTS_LENGTH = 24;

type CellVerdict = NonNullable<ChangedCells['before']>;

/** The same cells, each with its verdict before and after the plan. */
export async function withVerdicts(
  views: Views,
  blocks: readonly ChangedCells[],
  entries: readonly AccessEntry[],
): Promise<readonly ChangedCells[]> {
  if (sumBy(blocks, ({ from, to }) => from.length * to.length) > MAX_CELLS) return blocks;
  const rows = blocks.flatMap((block) => block.from.map((source) => ({ ...block, source })));
  const portsIn = changedPorts(views, entries);
  return flatMapInTurns(rows, ({ change, source, to }) => {
    const cells = to
      .filter((target) => target !== source)
      .map((target) => {
        const { before, after } = verdictsOf(views, source, target);
        const ports = before && before === after ? portsIn(source, target) : undefined;
        return { target, state: { before, after, ports } };
      });
    return Object.values(groupBy(cells, ({ state }) => JSON.stringify(state))).map((alike) => ({
      change,
      from: [source],
      to: alike.map(({ target }) => target),
      ...alike[0]?.state,
    }));
  });
}

/** The ports on which these entries change a cell, in words. */
function changedPorts(
  views: Views,
  entries: readonly AccessEntry[],
): (source: string, target: string) => string | undefined {
  const blocks = once(() =>
    entries.flatMap((entry) =>
      changedCellsOf(views, [entry]).map((block) => ({ ...block, services: entry.services })),
    ),
  );
  return (source, target) => {
    const services = blocks()
      .filter(({ from, to }) => from.includes(source) && to.includes(target))
      .flatMap((block) => block.services);
    const ports = describeServices(services);
    // "All ports" would be true only of some of the cell's hosts.
    return /^[A-Z]/.test(ports) && ports.length <= MAX_PORTS_LENGTH ? ports : undefined;
  };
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
