import { createRequire } from 'node:module';
import { attempt } from 'es-toolkit/util';
import type * as Yaml from 'yaml';
import { atOnce, type Pausable } from './pausable.js';

const MAX_DEPTH = 32;
const MAX_KEYS = 200;
const MAX_ALIASES = 1_000;
const MAX_COPIED_CHARACTERS = 1_000_000;

type ErrorFactory = (problem: string) => Error;

/** Loaded on first use, since most runs read no YAML. Synchronous, so audit entries keep their order. */
export const yaml = (): typeof Yaml => createRequire(import.meta.url)('yaml') as typeof Yaml;

/**
 * Every value comes as text or null, so `0123` and `1e5` stay as they were typed. `toError` gets the
 * end of a sentence about the file. It names a line and quotes nothing, since files hold secrets.
 */
export function parseYaml(typed: string, toError: ErrorFactory): unknown {
  return readYaml(typed, toError).value;
}

export interface YamlFile {
  readonly value: unknown;
  /** The text that the nodes' ranges refer to: as typed, with plain line ends and spaces. */
  readonly text: string;
  readonly document: Yaml.Document;
  readonly lineAt: (offset: number) => number;
}

/** As `parseYaml`, for a caller that must say where a value stands. */
export function readYaml(typed: string, toError: ErrorFactory): YamlFile {
  return atOnce(readingYaml(typed, toError));
}

/** As `readYaml`, for a file that may be large. */
export function* readingYaml(typed: string, toError: ErrorFactory): Pausable<YamlFile> {
  const text = asTyped(typed);
  const lines = new (yaml().LineCounter)();
  const tokens = yield* tokensOf(text, lines, toError);
  const composer = new (yaml().Composer)({
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    logLevel: 'error',
  });
  // The second argument makes sure of a first document.
  const [first, second] = composer.compose(tokens, true, text.length);
  const document = first as Yaml.Document;
  yield;
  const surplus = second ? [{ code: 'MULTIPLE_DOCS', pos: second.range }] : [];
  const [problem] = [...document.errors, ...surplus, ...document.warnings];
  if (problem) {
    const cause = problem.code.toLowerCase().replaceAll('_', ' ');
    throw toError(
      `is not valid YAML at line ${lines.linePos(problem.pos[0]).line} (${cause}). ` +
        'Indent with spaces, and put values that hold punctuation in quotes.',
    );
  }
  checkCopies(document, toError);
  yield;
  const [error, value] = attempt((): unknown => document.toJS({ maxAliasCount: MAX_ALIASES }));
  if (!error) return { value, text, document, lineAt: (offset) => lines.linePos(offset).line };
  throw toError(
    `has an alias that cannot be followed, or over ${MAX_ALIASES} copies of one. Quote a value that starts with *.`,
  );
}

/** Stops at the first excess, before the passes that recurse or compare each key with all others. */
function* tokensOf(
  text: string,
  lines: Yaml.LineCounter,
  toError: ErrorFactory,
): Pausable<Yaml.CST.Token[]> {
  const tokens: Yaml.CST.Token[] = [];
  const parser = new (yaml().Parser)(lines.addNewLine);
  let aliases = 0;
  lines.addNewLine(0);
  for (const token of new (yaml().Lexer)().lex(text)) {
    tokens.push(...parser.next(token));
    const open = parser.stack.at(-1);
    const isMapping =
      open?.type === 'block-map' || (open?.type === 'flow-collection' && open.start.source === '{');
    if (token.startsWith('*')) aliases += 1;
    if (aliases > MAX_ALIASES) throw toError(`has more than ${MAX_ALIASES} aliases.`);
    if (parser.stack.length > MAX_DEPTH) throw toError(`nests more than ${MAX_DEPTH} levels deep.`);
    if (isMapping && open.items.length > MAX_KEYS) {
      throw toError(`has a mapping of more than ${MAX_KEYS} keys.`);
    }
    if (token === '\n' || token === ',') yield;
  }
  return [...tokens, ...parser.end()];
}

/** A merge key builds its source anew each time, so few aliases can stand for gigabytes. */
function checkCopies(document: Yaml.Document, toError: ErrorFactory): void {
  const anchored = new Map<string, Yaml.Node>();
  const copiedInto = new Map<unknown, number>();
  yaml().visit(document, {
    Value(_, node) {
      if (node.anchor) anchored.set(node.anchor, node);
    },
    Alias(_, { source }, ancestors) {
      const target = anchored.get(source);
      const [start, end] = target?.range ?? [0, 0];
      const size = end - start + (copiedInto.get(target) ?? 0);
      for (const holder of ancestors) copiedInto.set(holder, (copiedInto.get(holder) ?? 0) + size);
      if ((copiedInto.get(document) ?? 0) <= MAX_COPIED_CHARACTERS) return;
      throw toError(`has aliases whose copies come to over ${MAX_COPIED_CHARACTERS} characters.`);
    },
  });
}

/** Pasting from a web page turns the spaces of the layout into no-break spaces. */
export function asTyped(text: string): string {
  return text
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/^[\u00a0 -]*([\w<]+:\u00a0*)?/gm, (start) => start.replaceAll('\u00a0', ' '));
}
