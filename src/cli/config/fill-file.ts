import { uniq } from 'es-toolkit/array';
import { escapeVariables, fillVariables } from '../../common/variables.js';
import { asTyped, readYaml, yaml } from '../../common/yaml.js';
import { CommandError } from '../run-command.js';

type Environment = Readonly<Record<string, string | undefined>>;

interface FilledFile {
  /** Each line is where it was, so that the server's errors name the right one. */
  readonly text: string;
  /** Puts `${NAME}` back wherever a text quotes its value. */
  readonly hide: (text: string) => string;
}

/** Braces end a plain value inside `[...]` or `{...}`, so these noncharacters stand in for them. */
const [OPEN, CLOSE] = ['\ufdd0', '\ufdd1'];
/** Shorter values, such as a VLAN, would match all over a plan. The server masks a secret of any length. */
const MIN_HIDDEN_LENGTH = 6;
const TELLING_LENGTH = 32;

/** Fills in each `${NAME}`. The file is parsed first, so a value can only ever be a value. */
export function fillFile(typed: string, path: string, environment: Environment): FilledFile {
  const original = asTyped(typed);
  const { document, lineAt } = readYaml(
    original.replace(/\$\{(\w+)\}/g, (_, name: string) => `$${OPEN}${name}${CLOSE}`),
    (problem) => new CommandError(`${path} ${problem}`),
  );
  const used = new Map<string, string>();
  const unset: string[] = [];
  const parts: string[] = [];
  let position = 0;
  yaml().visit(document, {
    Scalar(role, { value, range }) {
      if (typeof value !== 'string' || !range || !value.includes(OPEN)) return;
      const [start, end] = range;
      const refuse = (problem: string): never => {
        throw new CommandError(`${path}, line ${lineAt(start)}: ${problem}`);
      };
      if (role === 'key') refuse('A variable can stand only in a value, not in a key.');
      const filled = fillVariables(value.replaceAll(OPEN, '{').replaceAll(CLOSE, '}'), (name) => {
        if (!name) return refuse('This ${ begins no variable. Write $${ for that text.');
        const text = Object.hasOwn(environment, name) ? environment[name] : undefined;
        // A CI system gives a secret that it lacks as an empty one.
        if (!text) unset.push(`${name} (line ${lineAt(start)})`);
        else used.set(text, `\${${name}}`);
        return text ?? '';
      });
      const lineEnds = original.slice(start, end).replace(/[^\n]/g, '');
      parts.push(
        original.slice(position, start),
        JSON.stringify(escapeVariables(filled)),
        lineEnds,
      );
      position = end;
    },
  });
  if (unset.length > 0) {
    throw new CommandError(
      `${path} uses variables that are unset or empty: ${uniq(unset).join(', ')}.`,
    );
  }
  const hidden = [...used]
    .filter(([value]) => value.length >= MIN_HIDDEN_LENGTH)
    .flatMap(([value, name]) =>
      uniq(
        [value, value.trim() || value].flatMap((each) => [each, JSON.stringify(each).slice(1, -1)]),
      ).map((form) => [form, name] as const),
    )
    .sort(([one], [other]) => other.length - one.length);
  return {
    text: parts.join('') + original.slice(position),
    hide: (text) => hidden.reduce((shown, [value, name]) => replaced(shown, value, name), text),
  };
}

/** An error quotes only the start of a long value, so that is enough to know it by. */
function replaced(text: string, value: string, name: string): string {
  const start = value.slice(0, TELLING_LENGTH);
  const [first = '', ...rest] = text.split(start);
  const withoutEnd = (part: string): string => {
    let length = 0;
    while (length < part.length && part[length] === value[start.length + length]) length += 1;
    return part.slice(length);
  };
  return [first, ...rest.map(withoutEnd)].join(name);
}
