import { textOf } from '../../common/json.js';
import type { ConsoleRegistry } from '../../unifi/console-registry.js';
import { slugOf } from '../../unifi/fleet/console-names.js';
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
  // A cloud console goes by the name that it was given. Its owner could change its title to any.
  const prefix = `${slugOf(typed)}/`;
  const byConsole = names.filter((name) => name.startsWith(prefix) && consoles.reported(name));
  if (byConsole.length > 0 && !typed.includes('/')) return byConsole;
  const wanted = foldWords(typed);
  return names.filter((name) =>
    siteNames(name, consoles).some((siteName) => foldWords(siteName) === wanted),
  );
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
