import { union } from 'es-toolkit/array';
import { textOf } from '../../common/json.js';
import type { ConsoleRegistry } from '../../unifi/console-registry.js';
import { slugOf } from '../../unifi/fleet/console-names.js';
import { consoleOf } from '../../unifi/fleet/console-store.js';
import { fold, foldWords } from '../find-record.js';

/** Schemas give this as the argument's default and clients fill it in, so it counts as no name. */
export const UNNAMED = 'default';
const MAX_NAME_LENGTH = 256;
const MAX_LISTED = 20;

/** The `controller` argument as text. A list or object must not pass for an omitted one. */
export function typedController(sent: unknown): string {
  if (typeof sent === 'object' && sent !== null) return '(not a name)';
  const typed = textOf(sent).trim().slice(0, MAX_NAME_LENGTH);
  return typed === '' || typed.toLowerCase() === UNNAMED ? UNNAMED : typed;
}

/** Those of `names` that `typed` may mean: by their own name, their console's or their site's. */
export function controllersCalled(
  typed: string,
  names: readonly string[],
  consoles: ConsoleRegistry,
): string[] {
  if (names.includes(typed)) return [typed];
  const byOwnName = names.filter((name) => fold(name) === fold(typed));
  if (byOwnName.length > 0) return byOwnName;
  const byConsole = typed.includes('/') ? [] : ofCloudConsole(typed, names, consoles);
  if (byConsole.length > 0) return byConsole;
  const wanted = foldWords(typed);
  const isOneConsole = new Set(names.map(consoleOf)).size === 1;
  // A customer could give a site another customer's name, so among several it needs its console's.
  const mayBeMeant = (name: string): boolean =>
    isOneConsole || !consoles.reported(name) || fold(typed).startsWith(`${consoleOf(name)}/`);
  return names
    .filter(mayBeMeant)
    .filter((name) => siteNames(name, consoles).some((siteName) => foldWords(siteName) === wanted));
}

/**
 * A cloud console goes by the name that it was given, since its owner could change its title to
 * any. Another console that has that title now makes the title ambiguous, but not the name.
 */
function ofCloudConsole(
  typed: string,
  names: readonly string[],
  consoles: ConsoleRegistry,
): string[] {
  const slug = slugOf(typed);
  const own = names.filter((name) => consoleOf(name) === slug && consoles.reported(name));
  if (own.length === 0 || typed === slug) return own;
  const titled = names.filter(
    (name) => slugOf(consoles.reported(name)?.consoleName ?? '') === slug,
  );
  return union(own, titled);
}

/** The choices for an error message. Short names are often random, so display names go with them. */
export function listControllers(names: readonly string[], consoles: ConsoleRegistry): string {
  const listed = names.slice(0, MAX_LISTED).map((name) => {
    const displayName = consoles.displayName(name);
    return displayName ? `${name} (${JSON.stringify(displayName)})` : name;
  });
  const more = names.length - listed.length;
  return listed.join(', ') + (more > 0 ? ` and ${more} more (see list_controllers)` : '');
}

function siteNames(name: string, consoles: ConsoleRegistry): string[] {
  const { site } = consoles.reader(name).controller;
  const displayName = consoles.displayName(name);
  if (!displayName) return [site];
  return [site, displayName, name.slice(0, -site.length) + displayName];
}
