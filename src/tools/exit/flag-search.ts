import { memoize } from 'es-toolkit/function';
import { words } from 'es-toolkit/string';
import { type Fields, flagOf } from '../../common/json.js';

/** `is_guest`, `isGuest` and `guest_enabled` are all the flag `guest`. */
const AFFIXES = /^(is|has) | enabled$/g;
/** `disabled` asks for `enabled: false`, and `disconnected` for `connected: false`. */
const NEGATION = /^(not |dis|un|in(?=active))/;

/**
 * Tests a row for the flag that a search names: `upgradable`, `upgradable: false` or `not adopted`.
 * A flag's name is in no value, so such a search would otherwise say that no row has it.
 */
export function flagMatcher(search: string): (row: unknown) => boolean {
  const [, typed = search, value] =
    /^(.+?)["'\s]*[:=\s]\s*(true|false)$/i.exec(search.slice(0, 200)) ?? [];
  const name = plain(typed);
  const state = flagOf(value) ?? true;
  const wanted = new Map([
    [oppositeOf(name), !state],
    [name, state],
  ]);
  const stateFor = memoize((key: string) => wanted.get(plain(key)));

  const matches = (held: unknown): boolean => {
    if (typeof held !== 'object' || held === null) return false;
    const record = held as Fields;
    let [hasFlag, isInPart] = [false, false];
    for (const key in record) {
      const item = record[key];
      const asked = typeof item === 'boolean' ? stateFor(key) : undefined;
      if (asked === undefined) isInPart ||= matches(item);
      else if (item === asked) return true;
      else hasFlag = true;
    }
    // A record's own flag outranks that of a part, such as a port or a schedule.
    return isInPart && !hasFlag;
  };
  return matches;
}

function plain(name: string): string {
  return words(name).join(' ').toLowerCase().replace(AFFIXES, '');
}

function oppositeOf(name: string): string {
  if (name === 'enabled') return 'disabled';
  if (name === 'disabled') return 'enabled';
  return name.replace(NEGATION, '').replace(/ disabled$/, '');
}
