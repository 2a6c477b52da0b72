// The picker changes how much of a module is allowed. It never changes where, and leaves single
// tools and denials alone.
import { uniq } from 'es-toolkit/array';
import type { Grant } from '../../../src/auth/caller.js';
import { formatGrants, type Role } from '../../../src/auth/parse-grants.js';

export const LEVELS = ['None', 'Read', 'Write', 'Full'] as const;
export type Level = (typeof LEVELS)[number];

/** The modules that a grant for `*` reaches. On one site of a console, those are not all. */
export type Reach = (wildcard: Grant) => readonly string[];

/** The controllers on which a module has a level. Undefined stands for all. */
export type Places = readonly (string | undefined)[];

const SUFFIXES = { Read: '.read', Write: '.write', Full: '' };

/** Whether it allows a whole module, or all of them, at some level. */
export const isLevelGrant = ({ deny, tool }: Grant): boolean => !deny && tool === undefined;

/** Undefined if the level differs between controllers. */
export function levelOf(grants: readonly Grant[], module: string, reach: Reach): Level | undefined {
  const own = levelGrantsFor(grants, module, reach);
  const highestOn = ({ controller }: Grant): number =>
    Math.max(
      ...own.filter((each) => [undefined, controller].includes(each.controller)).map(rankOf),
    );
  const [rank = 0, ...others] = uniq(own.map(highestOn));
  return others.length === 0 ? LEVELS[rank] : undefined;
}

/** `places` are for a module that has no level yet. */
export function withLevel(
  grants: readonly Grant[],
  module: string,
  level: Level,
  reach: Reach,
  places: Places = [undefined],
): string {
  const own = levelGrantsFor(grants, module, reach);
  const wanted = LEVELS.indexOf(level);
  const texts = grants.flatMap((grant) => {
    if (!own.includes(grant)) return grant.text;
    const changed = textsFor(module, level, grant.controller);
    if (grant.module === module) return changed;
    if (rankOf(grant) <= wanted) return [grant.text, ...(rankOf(grant) < wanted ? changed : [])];
    // No denial can take only the writes from `*`, so it is written out module by module.
    return reach(grant).flatMap((name) =>
      name === module ? changed : name + grant.text.slice('*'.length),
    );
  });
  return uniq([
    ...texts,
    ...(own.length === 0 ? places.flatMap((place) => textsFor(module, level, place)) : []),
  ]).join('|');
}

export function withRole(grants: readonly Grant[], role: Role, held: boolean): string {
  const others = formatGrants(grants.filter(({ module }) => module !== role));
  return [others, held && role].filter(Boolean).join('|');
}

/** What the scope says about a module beyond its level, such as "only on branch". */
export function notesOn(grants: readonly Grant[], module: string, reach: Reach): string[] {
  const places = placesOf(grants, module, reach);
  const rest = grants.filter(
    (grant) => !isLevelGrant(grant) && [module, '*'].includes(grant.module),
  );
  return [
    ...(levelOf(grants, module, reach) === undefined ? ['differs by controller'] : []),
    ...(places.length === 0 || places.includes(undefined) ? [] : [`only on ${places.join(', ')}`]),
    ...rest.map(({ deny, text }) => (deny ? `never ${text.slice(1)}` : `also ${text}`)),
  ];
}

export function placesOf(grants: readonly Grant[], module: string, reach: Reach): Places {
  return uniq(levelGrantsFor(grants, module, reach).map(({ controller }) => controller));
}

function levelGrantsFor(grants: readonly Grant[], module: string, reach: Reach): Grant[] {
  return grants
    .filter(isLevelGrant)
    .filter((grant) => (grant.module === '*' ? reach(grant) : [grant.module]).includes(module));
}

function rankOf({ level }: Grant): number {
  return LEVELS.indexOf(level === undefined ? 'Full' : level === 'read' ? 'Read' : 'Write');
}

function textsFor(module: string, level: Level, controller?: string): string[] {
  return level === 'None' ? [] : [module + SUFFIXES[level] + (controller ? `@${controller}` : '')];
}
