import { StartupError } from '../common/errors.js';
import { type Fields, fieldsIn, isFields, textOf } from '../common/json.js';
import { nearest } from '../common/suggest.js';
import { parseYaml } from '../common/yaml.js';
import { CONTROLLER_KEYS, type ControllerEntry } from './controller.js';

const FILE = 'MCP_UNIFI_CONTROLLERS_FILE';
const KEYS = ['name', ...Object.keys(CONTROLLER_KEYS)];

export function readControllersFile(
  text: string,
  cwd: string,
  warnings: string[],
): ControllerEntry[] {
  const document = parseYaml(text, (problem) => new StartupError(`${FILE} ${problem}`));
  const list = isFields(document)
    ? knownKeys(document, ['controllers'], FILE, warnings).get('controllers')
    : document;
  const items = Array.isArray(list) ? list.filter((item) => item !== null) : [];
  if (items.length === 0) {
    throw new StartupError(`${FILE} must hold a list of controllers, bare or under 'controllers'.`);
  }

  const names = new Set<string>();
  return items.map((item: unknown, index) => {
    const where = `entry ${index + 1} of ${FILE}`;
    const fields = knownKeys(fieldsIn(item), KEYS, where, warnings);
    const label = (key: string): string => `'${key}' in ${where}`;
    const valueOf = (key: string): string => {
      const value = fields.get(key);
      if (typeof value !== 'object' || value === null) return textOf(value);
      throw new StartupError(`${label(key)} must be a single value. Put it in quotes.`);
    };

    const name = valueOf('name').trim();
    if (name === '' || name === '*')
      throw new StartupError(`${label('name')} is needed, and cannot be *.`);
    if (names.has(name)) throw new StartupError(`${label('name')} repeats '${name}'.`);
    names.add(name);
    return { name, source: { cwd, text: valueOf, label } };
  });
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
