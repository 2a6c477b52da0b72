import { StartupError } from '../common/errors.js';
import { type Fields, fieldsIn, isFields, textOf } from '../common/json.js';
import { nearest } from '../common/text/suggest.js';
import { parseYaml } from '../common/yaml.js';
import { CLOUD_KEYS, describesCloud, refuseLocalKeys } from './cloud-account.js';
import { CONTROLLER_KEYS, type ControllerEntry } from './controller.js';
import type { Source } from './table.js';

const FILE = 'MCP_UNIFI_CONTROLLERS_FILE';
const KEYS = ['name', ...Object.keys({ ...CONTROLLER_KEYS, ...CLOUD_KEYS })];
const TOP_KEYS = ['controllers', ...Object.keys(CLOUD_KEYS)];

interface ControllersFile {
  readonly controllers: readonly ControllerEntry[];
  /** The cloud's keys make an account, whether they are in an entry or beside `controllers`. */
  readonly accounts: readonly ControllerEntry[];
}

export function readControllersFile(
  text: string,
  cwd: string,
  warnings: string[],
): ControllersFile {
  const document = parseYaml(text, (problem) => new StartupError(`${FILE} ${problem}`));
  const top = isFields(document)
    ? knownKeys(document, TOP_KEYS, FILE, warnings)
    : new Map([['controllers', document]]);
  const list = top.get('controllers') ?? [];
  const items = Array.isArray(list) ? list.filter((item) => item !== null) : [];
  const topSource = sourceOf(top, FILE, cwd);
  const accounts = describesCloud(topSource) ? [{ name: 'file', source: topSource }] : [];
  if (!Array.isArray(list) || items.length + accounts.length === 0) {
    throw new StartupError(`${FILE} must hold a list of controllers, bare or under 'controllers'.`);
  }

  const controllers: ControllerEntry[] = [];
  const names = new Set<string>();
  for (const [index, item] of items.entries()) {
    const where = `entry ${index + 1} of ${FILE}`;
    const source = sourceOf(knownKeys(fieldsIn(item), KEYS, where, warnings), where, cwd);
    const isAccount = describesCloud(source);
    if (isAccount) refuseLocalKeys(source);
    const name = source.text('name')?.trim() || (isAccount ? `entry ${index + 1}` : '');
    if (name === '' || name === '*')
      throw new StartupError(`${source.label('name')} is needed, and cannot be *.`);
    if (names.has(name)) throw new StartupError(`${source.label('name')} repeats '${name}'.`);
    names.add(name);
    (isAccount ? accounts : controllers).push({ name, source });
  }
  return { controllers, accounts };
}

function sourceOf(fields: ReadonlyMap<string, unknown>, where: string, cwd: string): Source {
  const label = (key: string): string => `'${key}' in ${where}`;
  const text = (key: string): string => {
    const value = fields.get(key);
    // An empty list must not pass for an omitted one, which means every console.
    const list = key === 'cloud_consoles' && fields.has(key) ? [value].flat() : undefined;
    if (list && !list.some(isFields)) {
      const entries = Array.isArray(value) ? list.map(withoutCommas) : list.map(textOf);
      return `${entries.join(',')},`;
    }
    if (typeof value !== 'object' || value === null) return textOf(value);
    throw new StartupError(`${label(key)} must be a single value. Put it in quotes.`);
  };
  return { cwd, text, label };
}

/** A comma in a title means nothing to its name, and would split the entry. */
function withoutCommas(entry: unknown): string {
  return textOf(entry).replaceAll(',', ' ');
}

function knownKeys(
  fields: Fields,
  known: readonly string[],
  where: string,
  warnings: string[],
): Map<string, unknown> {
  const values = new Map<string, unknown>();
  for (const [typed, value] of Object.entries(fields)) {
    const key = typed.trim().toLowerCase();
    if (values.has(key)) throw new StartupError(`'${key}' is given twice in ${where}.`);
    if (known.includes(key)) {
      values.set(key, value);
      continue;
    }
    // A slip of punctuation turns a secret into a key, which then has no value.
    const shown = value !== null && /^[\w -]{1,30}$/.test(typed) ? ` '${typed}'` : '';
    const meant = nearest(key, known);
    if (meant) throw new StartupError(`Unknown key${shown} in ${where}. Did you mean '${meant}'?`);
    warnings.push(`Unknown key${shown} in ${where} is ignored.`);
  }
  return values;
}
