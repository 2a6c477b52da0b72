import { groupBy, maxBy, sortBy, uniq } from 'es-toolkit/array';
import type { Fields } from '../../../index.js';
import { flatMapInTurns } from '../../../internal.js';
import { refuse } from '../core/index.js';
import { range, union, type Verdict, type When } from '../model/index.js';
import { type AccessGrid, type Cell, gridOf } from './access-grid.js';
import { type End, gatewayEnd, internetEnd, networkEnd } from './ends.js';
import { describeParts } from './part-groups.js';
import {
  isMostlyBlocked,
  type Part,
  partsOf,
  type Question,
  verdictOf,
  withoutDoubts,
} from './parts.js';
import { describeRule } from './words/rule-words.js';
import { maySee, networkRecord, type SiteView } from './site/site-view.js';
import { formatNumbers, listed } from './words/words.js';

/** Above this the matrix is told more briefly, though never with a cell less. */
const USUAL_BYTES = 6000;

/** The work grows with the square of this. */
const MAX_NETWORKS = 128;

/** Sources that reach the same. A source has no cell for itself. */
interface Row {
  readonly sources: readonly number[];
  readonly cells: readonly (Cell | undefined)[];
}

/** Each network, the internet and the gateway against the others, or `source` against them all. */
export async function accessMatrix(
  view: SiteView,
  at: When,
  { source, asGrid, only = [] }: { source?: End; asGrid?: boolean; only?: readonly End[] } = {},
): Promise<Fields> {
  const enabled = view.model.networks.filter(
    (network) => network.kind !== 'wan' && networkRecord(view, network).enabled !== false,
  );
  // Not in the order in which they were made, so that equal sites have equal matrices.
  const all = sortBy(enabled, [
    ({ kind }) => Number(kind === 'vpn'),
    (network) => Number(networkRecord(view, network).vlan) || 0,
    'name',
  ])
    .map((network) => networkEnd(view, network))
    .filter(({ listTool }) => maySee(view, listTool));
  // A grid of too many networks gives them to choose from, and holds only those chosen.
  const choices = asGrid && !source && all.length > MAX_NETWORKS ? all.map(headOf) : undefined;
  const networks =
    only.length > 0 || choices ? all.filter(({ id }) => only.some((end) => end.id === id)) : all;
  const ends = [...networks, internetEnd(view), gatewayEnd(view)];
  const names = ends.map(nameOf);
  const stranger = only.find(({ id }) => !ends.some((end) => end.id === id));
  if (stranger) refuse(`networks takes networks that are on, and ${stranger.label} is not one.`);
  if (!source && networks.length > MAX_NETWORKS) {
    refuse(`A matrix takes up to ${MAX_NETWORKS} networks. Give networks, or from for one row.`);
  }
  const rows = await flatMapInTurns(source ? [source] : ends, (from, place): Row[] => {
    const cells = ends.map((to) =>
      to.id === from.id ? undefined : cellOf(view, { from, to, service: { at } }),
    );
    return [{ sources: [place], cells }];
  });

  if (asGrid) {
    return {
      ...gridOf(
        ends.map(headOf),
        rows.map(({ cells }) => cells),
      ),
      ...(choices && {
        choices,
        note: `This site has ${all.length} networks. The matrix holds only those that are chosen, up to ${MAX_NETWORKS}.`,
      }),
    };
  }
  const named = (places: readonly number[]): string[] => places.map((place) => names[place] ?? '');
  if (source) return { rows: rows.map((row) => ({ ...shown(row, named), from: [source.label] })) };
  const fits = (matrix: Fields): boolean => JSON.stringify(matrix).length <= USUAL_BYTES;
  const detailed = { rows: grouped(rows).map((row) => shown(row, named)) };
  if (fits(detailed)) return detailed;

  const plain = grouped(
    rows.map((row) => ({
      ...row,
      cells: row.cells.map((cell) => cell && { verdict: cell.verdict }),
    })),
  );
  const note = 'Give from to see what passes in the partial cells of one row.';
  const brief = { note, rows: plain.map((row) => shown(row, named)) };
  if (fits(brief)) return brief;
  return {
    note: `Rows name their ends by number. ${note}`,
    numbers: Object.fromEntries(names.map((name, place) => [place + 1, name])),
    rows: plain.map((row) => shown(row, numbered)),
  };
}

function nameOf({ kind, label, endpoints }: End): string {
  return kind === 'network' ? (endpoints[0]?.network?.name ?? label) : kind;
}

function headOf(end: End): AccessGrid['ends'][number] {
  return { ref: end.id, name: nameOf(end) };
}

function cellOf(view: SiteView, question: Question): Cell {
  const parts = partsOf(view.model, question);
  const verdict = verdictOf(parts);
  const words = (some: readonly Part[], wanted: Verdict): string =>
    describeParts(view, question, some, wanted, 2);
  const whatPasses = (sure: readonly Part[]): string => {
    if (verdictOf(sure) === 'allowed') return 'open';
    if (isMostlyBlocked(sure)) return `only ${words(sure, 'allowed')}`;
    const blocked = words(sure, 'blocked');
    // An exception to an exception is hard to read.
    return / except | ports but /.test(blocked)
      ? `blocked ${blocked}; the rest is open`
      : `open except ${blocked}`;
  };
  if (verdict === 'partial') return { verdict, detail: whatPasses(parts) };
  if (verdict !== 'unknown' || parts.length === 0) return { verdict };
  const names = uniq(parts.flatMap(({ doubts }) => doubts.map((rule) => describeRule(view, rule))));
  const rules = names.length > 2 ? `${names.length} rules` : listed(names);
  const most = withoutDoubts(parts);
  if (most) return { verdict, detail: `${whatPasses(most)}, less what ${rules} may block` };
  const passes = words(parts, 'allowed');
  const doubted = `depends on ${rules} ${words(parts, 'unknown')}`;
  return { verdict, detail: passes ? `${doubted}; passes ${passes}` : doubted };
}

/** Two rows join if they agree wherever both have a cell. */
function grouped(rows: readonly Row[]): Row[] {
  const groups: Row[] = [];
  for (const row of rows) {
    const agrees = (cell: Cell | undefined, place: number): boolean => {
      const own = row.cells[place];
      return !cell || !own || (cell.verdict === own.verdict && cell.detail === own.detail);
    };
    const place = groups.findIndex(({ cells }) => cells.every(agrees));
    const group = groups[place];
    if (!group) groups.push(row);
    else {
      const cells = group.cells.map((cell, column) => cell ?? row.cells[column]);
      groups[place] = { sources: [...group.sources, ...row.sources], cells };
    }
  }
  return groups;
}

/** The commonest plain cell is stated once, as `otherwise`. */
function shown({ sources, cells }: Row, name: (places: readonly number[]) => string[]): Fields {
  const held = cells.flatMap((cell, place) => (cell ? [{ ...cell, place }] : []));
  const byVerdict = groupBy(held, ({ verdict }) => verdict);
  const plain = Object.values(byVerdict).filter((alike) => alike.every(({ detail }) => !detail));
  const otherwise = maxBy(plain, (alike) => alike.length)?.[0]?.verdict;
  const lists = Object.entries(byVerdict)
    .filter(([verdict]) => verdict !== otherwise)
    .map(([verdict, alike]): [string, string[]] => [
      verdict,
      Object.entries(groupBy(alike, ({ detail = '' }) => detail)).flatMap(([detail, same]) => {
        const targets = name(same.map(({ place }) => place));
        return detail ? `${targets.join(', ')}: ${detail}` : targets;
      }),
    ]);
  return { from: name(sources), ...Object.fromEntries(lists), otherwise };
}

/** `1-4,9` */
function numbered(places: readonly number[]): string[] {
  return [formatNumbers(union(places.map((place) => range(place + 1)))).join()];
}
