import { StartupError } from '../common/errors.js';

/**
 * One line, or one setting whose quoted value spans several. The files come from the Python server,
 * so they are read in python-dotenv's dialect: Node's parsers cut a password at `#` and keep escapes.
 */
const ENTRY = new RegExp(
  String.raw`^[ \t]*(?:export[ \t]+)?(?<name>[\w.-]+)[ \t]*=(?:` +
    String.raw`[ \t]*(?<quoted>'(?:\\'|[^'])*'|"(?:\\"|[^"])*")[ \t]*(?:#.*)?|` +
    String.raw`(?![ \t]*['"])(?<bare>.*))$|^.+$`,
  'gm',
);
const CONTROLS: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};
const REFERENCE = /\$\{([^}:]*)(?::-([^}]*))?\}/g;
const OWN_SETTING = /^\s*(?:export\s+|set\s+|\$env:|- )?(?:MCP|UNIFI|STUB)_[\w.-]+[^\w.-]+[^\s]/i;

/** `${NAME}` and `${NAME:-default}` take a value from an earlier line, or else from `env`. */
export function parseDotEnv(
  contents: string,
  path: string,
  env: Readonly<Record<string, string | undefined>>,
): Record<string, string> {
  const text = contents.replace(/\r\n?/g, '\n');
  const known = new Map(Object.entries(env));
  const values = new Map<string, string>();
  for (const { 0: line, index, groups = {} } of text.matchAll(ENTRY)) {
    const { name, quoted, bare = '' } = groups;
    if (name !== undefined) {
      const typed = quoted === undefined ? bare.replace(/\s#.*/, '').trim() : unquote(quoted);
      const value = typed.replace(
        REFERENCE,
        (_, other: string, fallback?: string) =>
          values.get(other) ?? known.get(other) ?? fallback ?? '',
      );
      values.set(name, value);
    } else if (OWN_SETTING.test(line)) {
      // The line that cannot be read may be the one that says read-only.
      const number = text.slice(0, index).split('\n').length;
      throw new StartupError(`Line ${number} of ${path} must have the form NAME=value.`);
    }
  }
  return Object.fromEntries(values);
}

function unquote(quoted: string): string {
  const escape = quoted.startsWith('"') ? /\\([\\'"abfnrtv])/g : /\\([\\'])/g;
  return quoted.slice(1, -1).replace(escape, (_, letter: string) => CONTROLS[letter] ?? letter);
}
