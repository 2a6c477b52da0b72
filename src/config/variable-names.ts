import { closest, distance } from 'fastest-levenshtein';
import { StartupError } from '../common/errors.js';
import { nearest } from '../common/text/suggest.js';
import { CLOUD_KEYS } from './cloud-account.js';
import { CONTROLLER_KEYS, variableOf } from './controller.js';
import type { Environment } from './environment.js';
import { refuseForeignSetting } from './foreign-settings.js';
import { VARIABLES } from './variables.js';

export const VARIABLE_NAMES = [
  ...Object.keys({ ...CONTROLLER_KEYS, ...CLOUD_KEYS }).map(variableOf),
  ...Object.keys(VARIABLES),
];

const PREFIX = /^(MCP_UNIFI|UNIFI|MCP)_/;
const OURS = /^(MCP_)?UNIFI_/;
const OWN_PREFIX = 'MCP_UNIFI_';
const MAX_SLIPS = 2;
const TEST_SUITE_VARIABLE = /^(MCP_)?UNIFI_(REFERENCE_DIR$|TEST_)/;

/** The Python server read these without a prefix. To ignore them would be dangerous. */
const REFUSED_ALIASES = ['READONLY', 'CONTROLLERS_FILE'];
/** Without these, a server that does not insist on tokens would be open to everyone. */
const TOKEN_ALIASES = ['AUTH_TOKENS', 'AUTH_TOKEN_FILE'];
const ALIASES = [...REFUSED_ALIASES, ...TOKEN_ALIASES, 'AUTH_REQUIRED', 'DEFAULT_CONTROLLER'];

/** Throws for a name that is a slip or another server's, and returns warnings about other strays. */
export function checkVariableNames(environment: Environment, authRequired: boolean): string[] {
  const refused = authRequired ? REFUSED_ALIASES : [...REFUSED_ALIASES, ...TOKEN_ALIASES];
  const warnings: string[] = [];
  for (const [name, value] of Object.entries(environment)) {
    if (value === '' || VARIABLE_NAMES.includes(name) || TEST_SUITE_VARIABLE.test(name)) continue;

    if (ALIASES.includes(name)) {
      if (environment[`MCP_UNIFI_${name}`]) continue;
      const message = `${name} is not read. Rename it to MCP_UNIFI_${name}.`;
      if (refused.includes(name)) throw new StartupError(message);
      warnings.push(message);
    }

    const meant = slipFor(name);
    // A name that forbids writes may look like a slip for an unrelated one.
    if (!meant?.includes('READONLY')) refuseForeignSetting(name, environment);
    if (meant) throw new StartupError(`${name} is not a setting. Did you mean ${meant}?`);
    if (OURS.test(name)) warnings.push(`${name} is not a setting; only a plugin could read it.`);
  }
  return warnings;
}

function slipFor(name: string): string | undefined {
  if (!OURS.test(name)) {
    // Most variables are other programs', which their first letters show without a search.
    if (distance(name.slice(0, OWN_PREFIX.length), OWN_PREFIX) > 2 * MAX_SLIPS) return undefined;
    const match = closest(name, VARIABLE_NAMES);
    return match.startsWith(OWN_PREFIX) && distance(name, match) <= MAX_SLIPS ? match : undefined;
  }
  // The shared prefix is left out, or it would make any two names look alike.
  const stem = (variable: string): string => variable.replace(PREFIX, '');
  const match = nearest(stem(name), VARIABLE_NAMES.map(stem));
  return VARIABLE_NAMES.filter((variable) => stem(variable) === match).join(' or ') || undefined;
}
