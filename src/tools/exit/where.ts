import { ToolError } from '../../common/errors.js';
import { isFields, textOf } from '../../common/json.js';

type Operator = '=' | '!=' | '<' | '<=' | '>' | '>=' | 'present' | 'absent';

export interface Condition {
  /** `a.b` reaches inside. */
  readonly field: string;
  readonly operator: Operator;
  /** With `=`, any one of them will do. */
  readonly values: readonly string[];
}

export interface SortKey {
  readonly field: string;
  readonly descending: boolean;
}

const MAX_TERMS = 16;
const OPERATORS = new Map(
  Object.entries({
    '=': ['=', '==', ':', 'is', 'eq', 'equal', 'equals', 'in', 'oneof'],
    '!=': ['!=', '<>', 'isnot', 'ne', 'not', 'notin', 'nin'],
    '<': ['<', 'lt', 'less', 'lessthan', 'before'],
    '<=': ['<=', 'lte', 'le'],
    '>': ['>', 'gt', 'greater', 'greaterthan', 'after'],
    '>=': ['>=', 'gte', 'ge'],
    present: ['present', 'ispresent', 'exists'],
    absent: ['absent', 'isabsent', 'missing', 'notpresent'],
  }).flatMap(([operator, words]) => words.map((word) => [word, operator as Operator] as const)),
);
const PRESENCE = /^([\w.-]+) +((?:is |not )?present|exists|(?:is )?absent|missing)$/i;
const COMPARISON =
  /^([\w.-]+)(?: *(<=|>=|!=|<>|==?|<|>|:)| +(not in|in|is not|is|one of|(?:less|greater)(?: than)?|before|after)\b)(.+)$/is;
/** A quoted text, a bracketed list, a separator, or any other character. */
const PIECE =
  /"[^"]*"|(?<!\w)'[^']*'|\[[^\]]*\]|\([^)]*\)| and (?= *[\w.-]+ *(?:[<>=:]|!=| (?:in|is|not|present|absent)\b))|&&|[^]/gi;
const FORM =
  'Write it like signal<-70, essid=Staff|Guest, ip present, and quote a value that holds a comma';

/** Reads `signal<-70, essid=Staff|Guest`, or `{"signal": {"lt": -70}, "essid": ["Staff", "Guest"]}`. */
export function parseWhere(text: string): Condition[] {
  const conditions = /^\s*[[{]/.test(text)
    ? conditionsIn(jsonOf(text))
    : split(text, /^([,;\n]|&&| and )$/i).map(conditionOf);
  return limited(conditions, 'where');
}

/** Reads `-signal, name` or `signal desc, name`. */
export function parseSort(text: string): SortKey[] {
  const keys = split(text.replaceAll(/[[\]{}"']/g, ''), /^,$/).map((term) => {
    const [, sign, field, order = ''] =
      /^([-+]?) *([\w.][\w.-]*)(?:[ :]+(asc|desc)(?:ending)?)?$/i.exec(term) ?? [];
    if (field === undefined)
      throw invalid(`sort cannot read '${shown(term)}'. Give a field, or -field for descending.`);
    return { field, descending: sign === '-' || order.toLowerCase() === 'desc' };
  });
  return limited(keys, 'sort');
}

function conditionOf(term: string): Condition {
  const [, present, word = ''] = PRESENCE.exec(term) ?? [];
  if (present) return { field: present, operator: operatorOf(word), values: [] };
  const [, field, sign, words = '', rest = ''] = COMPARISON.exec(term) ?? [];
  if (field === undefined) throw invalid(`where cannot read '${shown(term)}'. ${FORM}.`);
  const [, listed] = /^[[(](.*)[\])]$/s.exec(rest.trim()) ?? [];
  const values = split(listed ?? rest, listed === undefined ? /^\|$/ : /^[,|]$/).map((value) => {
    const [, , quoted] = /^(["'])(.*)\1$/s.exec(value) ?? [];
    // `a=1 or b=2` would otherwise look for the text "1 or b=2", and find nothing.
    if (quoted === undefined && /[<>=]/.test(value))
      throw invalid(`where takes one comparison in each condition on '${field}'. ${FORM}.`);
    return quoted ?? value;
  });
  return checked({ field, operator: operatorOf(sign ?? words), values });
}

function conditionsIn(json: unknown): Condition[] {
  if (Array.isArray(json)) return json.flatMap(conditionsIn);
  if (typeof json === 'string') return [conditionOf(json.trim())];
  if (!isFields(json)) throw invalid(`where must hold conditions. ${FORM}.`);
  const operator = json.op ?? json.operator;
  if (typeof json.field === 'string' && typeof operator === 'string')
    return testsOn(json.field, { [operator]: json.value ?? true });
  return Object.entries(json).flatMap(([field, test]) => testsOn(field, test));
}

function testsOn(field: string, test: unknown): Condition[] {
  if (test === null) return [{ field, operator: 'absent', values: [] }];
  return Object.entries(isFields(test) ? test : { '=': test }).map(([word, value]) => {
    const operator = operatorOf(word);
    if (operator === 'present' || operator === 'absent') {
      const isPresent = (operator === 'present') === (textOf(value) !== 'false');
      return { field, operator: isPresent ? 'present' : 'absent', values: [] };
    }
    const values = [value].flat();
    if (values.some((each) => typeof each === 'object'))
      throw invalid(`where compares '${shown(field)}' with a text, number or flag.`);
    return checked({ field, operator, values: values.map(textOf) });
  });
}

function operatorOf(word: string): Operator {
  const operator = OPERATORS.get(word.toLowerCase().replaceAll(/[$_ ]/g, ''));
  if (operator) return operator;
  throw invalid(
    `where has no test '${shown(word)}'. It has eq, ne, in, lt, lte, gt, gte and present. Write a.b for a field inside another, and use search for part of a text.`,
  );
}

function checked(condition: Condition): Condition {
  const { field, operator, values } = condition;
  if (values.length === 1 || (values.length > 1 && ['=', '!='].includes(operator)))
    return condition;
  throw invalid(`where needs one value to compare '${shown(field)}' with.`);
}

/** Splits at separators that are outside quotes and brackets. */
function split(text: string, separator: RegExp): string[] {
  const pieces = text.match(PIECE) ?? [];
  const marked = pieces.map((piece) => (separator.test(piece) ? '\0' : piece)).join('');
  return marked
    .split('\0')
    .map((part) => part.trim())
    .filter(Boolean);
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw invalid(`where is not valid JSON. ${FORM}.`);
  }
}

function limited<T>(terms: T[], name: string): T[] {
  if (terms.length > MAX_TERMS) throw invalid(`${name} takes at most ${MAX_TERMS} terms.`);
  return terms;
}

function shown(text: string): string {
  return text.slice(0, 100);
}

function invalid(message: string): ToolError {
  return new ToolError('invalid', message);
}
