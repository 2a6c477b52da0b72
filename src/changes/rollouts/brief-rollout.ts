import { countBy, takeWhile } from 'es-toolkit/array';
import { type Fields, itemsIn, recordsIn } from '../../common/json.js';

/** A rollout to no more sites than this is shown whole. It is also the size of a page. */
export const SITES_PER_PAGE = 50;
const MAX_PROBLEMS = 20;
const MAX_GROUPS = 20;
const MAX_NAMES = 10;
/** For the rows of sites with problems, and again for those with results. */
const MAX_ROW_BYTES = 8_000;
const TROUBLED_STATES: readonly unknown[] = ['failed', 'unverified', 'partial', 'interrupted'];

/** A rollout's preview, result or details, short at any size. Anything else stays as it is. */
export function briefRollout(view: Fields, sitesOffset?: number): Fields {
  if (view.controller !== '*') return view;
  return {
    ...view,
    ...(itemsIn(view.controllers).length > SITES_PER_PAGE && firstControllers(view)),
    ...briefPlans(recordsIn(view.plans)),
    ...briefSites(recordsIn(view.sites), sitesOffset),
  };
}

function briefPlans(groups: readonly Fields[]): Fields {
  const sizeOf = ({ controllers }: Fields): number => itemsIn(controllers).length;
  const site_count = groups.reduce((sum, group) => sum + sizeOf(group), 0);
  if (site_count <= SITES_PER_PAGE) return {};
  const plans = groups.slice(0, MAX_GROUPS).map((group) => ({
    ...group,
    ...firstControllers(group),
  }));
  return { site_count, plans, ...leftOut('plans', groups.length - MAX_GROUPS) };
}

function firstControllers({ controllers }: Fields): Fields {
  const all = itemsIn(controllers);
  return {
    controllers: all.slice(0, MAX_NAMES),
    ...leftOut('controllers', all.length - MAX_NAMES),
  };
}

function briefSites(all: readonly Fields[], offset?: number): Fields {
  if (all.length === 0 || (all.length <= SITES_PER_PAGE && offset === undefined)) return {};
  const sites = offset === undefined ? notable(all) : all.slice(offset, offset + SITES_PER_PAGE);
  const next = offset === undefined ? 0 : offset + SITES_PER_PAGE;
  const which =
    offset === undefined ? 'Only sites with a problem or results are listed, as many as fit. ' : '';
  return {
    sites,
    sites_by_state: countBy(all, ({ state }) => String(state)),
    ...leftOut('sites', all.length - sites.length),
    ...(next < all.length && {
      sites_note: `${which}For ${next === 0 ? 'all' : 'more'} sites, call list_changes with this change_id and sites_offset: ${next}.`,
    }),
  };
}

/** Results come too, since no later call has them. */
function notable(sites: readonly Fields[]): Fields[] {
  const hasProblem = ({ state, error, ending_error }: Fields): boolean =>
    TROUBLED_STATES.includes(state) || (error ?? ending_error) !== undefined;
  return [
    ...asManyAsFit(sites.filter(hasProblem).slice(0, MAX_PROBLEMS)),
    ...asManyAsFit(sites.filter((site) => site.results && !hasProblem(site))),
  ];
}

function asManyAsFit(rows: readonly Fields[]): Fields[] {
  let room = MAX_ROW_BYTES;
  return takeWhile(rows, (row, index) => (room -= JSON.stringify(row).length) >= 0 || index === 0);
}

function leftOut(list: string, count: number): Fields {
  return count > 0 ? { [`${list}_left_out`]: count } : {};
}
