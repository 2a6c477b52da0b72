import { quote, sortKeys } from '../entry/python-json.js';

/** Python's own parser gives up at about this depth. */
const MAX_DEPTH = 1_000;
const LITERAL = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null|NaN|-?Infinity/y;
const PLAIN_STRING = /"[ !#-[\]-~]*"/y;
const STRING_PART = /[^"\\]*(?:(")|\\.)/y;

/** Valid JSON in which an object has a key twice, so that readers may disagree on its value. */
export class RepeatedKey extends Error {}

/**
 * The members of the JSON object in `line`, each value in the form that is hashed; undefined if
 * there is no such object. `JSON.parse` will not do: it respells numbers, refuses Python's NaN and
 * hides repeated keys.
 */
export function canonicalMembers(line: string): Map<string, string> | undefined {
  try {
    return new Scanner(line).wholeObject();
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function canonicalObject(members: ReadonlyMap<string, string>): string {
  let text = '';
  for (const key of sortKeys([...members.keys()])) {
    text += `${text === '' ? '' : ','}${quote(key)}:${members.get(key)}`;
  }
  return `{${text}}`;
}

class Scanner {
  private at = 0;
  private repeated?: string;

  constructor(private readonly text: string) {}

  wholeObject(): Map<string, string> {
    const members = this.members(1);
    if (this.peek() !== undefined) throw new SyntaxError('text after the object');
    if (this.repeated !== undefined) throw new RepeatedKey(quote(this.repeated.slice(0, 80)));
    return members;
  }

  private value(depth: number): string {
    if (depth > MAX_DEPTH) throw new SyntaxError('nested too deeply');
    switch (this.peek()) {
      case '{':
        return canonicalObject(this.members(depth + 1));
      case '[':
        return this.array(depth + 1);
      case '"':
        return this.match(PLAIN_STRING) ?? quote(this.escapedString());
      default:
        return this.match(LITERAL) ?? this.fail();
    }
  }

  private members(depth: number): Map<string, string> {
    const members = new Map<string, string>();
    this.sequence('{', '}', () => {
      if (this.peek() !== '"') this.fail();
      const key = this.match(PLAIN_STRING)?.slice(1, -1) ?? this.escapedString();
      if (members.has(key)) this.repeated ??= key;
      if (!this.skip(':')) this.fail();
      members.set(key, this.value(depth));
    });
    return members;
  }

  private array(depth: number): string {
    let items = '';
    this.sequence('[', ']', () => (items += `${items === '' ? '' : ','}${this.value(depth)}`));
    return `[${items}]`;
  }

  private sequence(open: string, close: string, readItem: () => void): void {
    if (!this.skip(open)) this.fail();
    if (this.skip(close)) return;
    do readItem();
    while (this.skip(','));
    if (!this.skip(close)) this.fail();
  }

  private escapedString(): string {
    const start = this.at;
    STRING_PART.lastIndex = start + 1;
    while ((STRING_PART.exec(this.text) ?? this.fail())[1] === undefined);
    this.at = STRING_PART.lastIndex;
    return JSON.parse(this.text.slice(start, this.at)) as string;
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return undefined;
    return this.text.slice(this.at, (this.at = pattern.lastIndex));
  }

  private skip(character: string): boolean {
    const found = this.peek() === character;
    if (found) this.at += 1;
    return found;
  }

  /** The next character that is not white space. */
  private peek(): string | undefined {
    let next = this.text[this.at];
    while (next === ' ' || next === '\t' || next === '\r') next = this.text[++this.at];
    return next;
  }

  private fail(): never {
    throw new SyntaxError(`unexpected text at ${this.at}`);
  }
}
