import { createRequire } from 'node:module';
import { once } from 'es-toolkit/function';
import { attempt } from 'es-toolkit/util';
import type * as Yaml from 'yaml';
import { atOnce, type Pausable } from './async/pausable.js';

const MAX_DEPTH = 32;
const MAX_KEYS = 200;
const MAX_ALIASES = 1_000;
const MAX_COPIED_CHARACTERS = 1_000_000;
/** So many are composed in a few milliseconds. */
const ENTRIES_IN_A_PART = 100;

type ErrorFactory = (problem: string) => Error;

/** Loaded on first use, since most runs read no YAML. Synchronous, so audit entries keep their order. */
export const yaml = once((): typeof Yaml => createRequire(import.meta.url)('yaml') as typeof Yaml);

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
  const parts = yield* composeAhead(tokens, text.length);
  const [document, second] = compose(tokens, text.length);
  yield;
  const documents = [...parts.map((part) => part.document), document];
  const problemsOf = (kind: 'errors' | 'warnings'): Yaml.YAMLError[] =>
    documents.flatMap((each) => each[kind]);
  const surplus = second ? [{ code: 'MULTIPLE_DOCS', pos: second.range }] : [];
  const [problem] = [...problemsOf('errors'), ...surplus, ...problemsOf('warnings')];
  if (problem) {
    const cause = problem.code.toLowerCase().replaceAll('_', ' ');
    throw toError(
      `is not valid YAML at line ${lines.linePos(problem.pos[0]).line} (${cause}). ` +
        'Indent with spaces, and put values that hold punctuation in quotes.',
    );
  }
  for (const part of parts.toReversed())
    listAt(document, part.offset)?.items.unshift(
      ...(listAt(part.document, part.offset)?.items ?? []),
    );
  checkCopies(document, toError);
  yield;
  const [error, value] = attempt((): unknown => document.toJS({ maxAliasCount: MAX_ALIASES }));
  if (!error) return { value, text, document, lineAt: (offset) => lines.linePos(offset).line };
  throw toError(
    `has an alias that cannot be followed, or over ${MAX_ALIASES} copies of one. Quote a value that starts with *.`,
  );
}

function compose(
  tokens: readonly Yaml.CST.Token[],
  length: number,
): [first: Yaml.Document, second?: Yaml.Document.Parsed] {
  const composer = new (yaml().Composer)({
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    logLevel: 'error',
  });
  // The second argument makes sure of a first document.
  const [first, second] = composer.compose(tokens, true, length);
  return [first as Yaml.Document, second];
}

/**
 * The library cannot pause while it composes. So this takes all but the last entries out of each long
 * section, and composes them in parts, each as a document with that section alone.
 */
function* composeAhead(
  tokens: readonly Yaml.CST.Token[],
  length: number,
): Pausable<{ offset: number; document: Yaml.Document }[]> {
  const root = tokens.find((token) => token.type === 'document');
  const sections = root?.value;
  if (!root || sections?.type !== 'block-map') return [];
  const before = tokens.slice(0, tokens.indexOf(root));
  const parts = [];
  for (const section of sections.items) {
    const list = section.value;
    while (list?.type === 'block-seq' && list.items.length > 2 * ENTRIES_IN_A_PART) {
      // An entry without its dash is reported at the end of the one before, so they stay together.
      if (!list.items[ENTRIES_IN_A_PART]?.start.some(({ type }) => type === 'seq-item-ind')) break;
      const value = { ...list, items: list.items.splice(0, ENTRIES_IN_A_PART) };
      const offset = section.key?.offset ?? sections.offset;
      const alone = { ...sections, offset, items: [{ ...section, value }] } as Yaml.CST.BlockMap;
      const [document] = compose([...before, { ...root, value: alone }], length);
      parts.push({ offset: list.offset, document });
      yield;
    }
  }
  return parts;
}

/** The section whose list begins at this offset. */
function listAt({ contents }: Yaml.Document, offset: number): Yaml.YAMLSeq | undefined {
  const { isMap, isSeq } = yaml();
  const values = isMap(contents) ? contents.items.map(({ value }) => value) : [];
  return values.filter(isSeq).find(({ range }) => range?.[0] === offset);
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
