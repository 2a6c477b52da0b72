import { mapValues, omit, omitBy } from 'es-toolkit/object';
import { lowerFirst, upperFirst } from 'es-toolkit/string';
import { type Fields, fieldsIn, isFields, textOf } from '../../../common/json.js';
import { quoted } from '../../../common/text/name-text.js';
import { firstOf } from '../../../common/text/some-of.js';
import type { Step } from '../../change.js';
import { FieldWords, isEmpty, own, UNNAMED } from './field-words.js';
import { requoted } from './quoted.js';
import { isId, isMac, nameIn } from './record-names.js';
import { clausesOf } from './update-clauses.js';
import type { FindRecord, Wording } from './wording.js';

const MAX_DETAILS = 30;
const NAMING_FIELDS = ['name', 'description', 'key', 'host_name'];
const SLOT = /\{([\w-]+)\}/g;

/** A step as a person reads it. */
export interface StepWords {
  readonly sentence: string;
  /** What the sentence leaves out, one field each. */
  readonly details?: readonly string[];
  /** The names of the ids in the step, for an undo that does not read their lists. Never shown. */
  readonly names?: Readonly<Record<string, string>>;
}

/** Words are made from the redacted diff alone, so they can hold no secret. */
export interface ShownStep extends Pick<Step, 'action' | 'type' | 'name' | 'id' | 'tool'> {
  readonly diff: Fields;
}

export interface WordSources {
  readonly wording: Wording;
  readonly find: FindRecord;
  /** From the resource's description. */
  readonly noun?: string;
  /** That of the call which planned the step, if it planned no other. */
  readonly summary?: string;
  /** The step was made from an earlier one, and the record may have been renamed since. */
  readonly isUndo?: boolean;
}

export function wordsFor(step: ShownStep, sources: WordSources): StepWords {
  const words = new FieldWords(step.type, sources.wording, sources.find);
  const subject = subjectOf(step, sources, words);
  const { sentence, details = [] } =
    step.action === 'command' || needsSummary(step, sources, words)
      ? summaryWords(step, subject, sources.summary, words)
      : step.action === 'update'
        ? updateWords(step, subject, words)
        : wholeRecordWords(step, subject, sources.wording, words);
  const shown = firstOf(details, MAX_DETAILS);
  return { sentence, ...(shown.length > 0 && { details: shown.map(upperFirst) }) };
}

function subjectOf(step: ShownStep, sources: WordSources, words: FieldWords): string {
  const { wording, find, noun, isUndo } = sources;
  const { type, id, action } = step;
  const renamed = nameBeforeRename(step);
  const custom = own(wording.subjects, type);
  if (custom) return custom({ id, name: renamed ?? step.name }, find);
  const present = isUndo && action !== 'create' ? textOf(find(id)?.name) : '';
  const name = renamed ?? (present || step.name);
  const kind = own(wording.nouns, type) ?? noun ?? words.spell(type);
  const known = isId(name) || isMac(name) ? nameIn(find(name)) : name;
  if (known === undefined) return isId(name) ? `an unnamed ${kind}` : `the ${kind} ${name}`;
  return known === kind ? `the ${kind}` : `the ${kind} ${quoted(known)}`;
}

/** The undo of a rename still carries the name that the record had at first. */
function nameBeforeRename({ action, diff, name }: ShownStep): string | undefined {
  const change = NAMING_FIELDS.map((field) => fieldsIn(diff[field])).find(
    ({ after }) => after === name,
  );
  return (action === 'update' && textOf(change?.before)) || undefined;
}

function needsSummary(step: ShownStep, sources: WordSources, words: FieldWords): boolean {
  if (step.action !== 'update' || !sources.summary || sources.isUndo) return false;
  return Object.entries(fieldsOf(step)).some(([field, value]) =>
    words.of([field]).bySummary?.includes(value),
  );
}

function updateWords({ diff }: ShownStep, subject: string, words: FieldWords): StepWords {
  const clauses = clausesOf(diff, words);
  const [first, second, ...rest] = clauses;
  if (!first) return { sentence: `Leave ${subject} as it is` };
  const lead = first.about(subject);
  if (!second) return { sentence: lead };
  if (rest.length === 0) return { sentence: `${lead}, and ${lowerFirst(second.about())}` };
  const details = clauses.map((clause) => clause.about());
  return first.leads
    ? { sentence: lead, details: details.slice(1) }
    : { sentence: `Change ${clauses.length} settings of ${subject}`, details };
}

/** A create or a delete. */
function wholeRecordWords(
  step: ShownStep,
  subject: string,
  wording: Wording,
  words: FieldWords,
): StepWords {
  const fields = fieldsOf(step);
  const phrases = (own(wording.phrases, step.type) ?? []).filter((phrase) =>
    slotsOf(phrase).every((field) => !isEmpty(fields[field]) && fields[field] !== false),
  );
  const filled = phrases.map((phrase) =>
    phrase.replace(SLOT, (_, field: string) => words.value([field], fields[field])),
  );
  // A record that goes is known by its own name.
  const telling = filled.filter((text) => step.action === 'create' || !text.includes(UNNAMED));
  const sentence = [upperFirst(step.action), subject, ...telling].reduce((text, part) =>
    part.startsWith(',') ? text + part : `${text} ${part}`,
  );
  if (step.action === 'delete') return { sentence };
  const said = Object.keys(fields).filter((field) => fields[field] === step.name);
  const rest = omit(fields, [...said, ...phrases.flatMap(slotsOf)]);
  return { sentence, details: [...words.describe(rest), ...words.describeOff(rest)] };
}

/** A command has no resource to describe it, so its tool's summary says most. */
function summaryWords(
  step: ShownStep,
  subject: string,
  summary: string | undefined,
  words: FieldWords,
): StepWords {
  const fields = fieldsOf(step);
  if (!summary) {
    const sentence = `${upperFirst(words.spell(step.tool))}: ${subject}`;
    return { sentence, details: words.describe(fields) };
  }
  const sentence = requoted(summary, [step.name]);
  if (step.action !== 'command') return { sentence };
  // A name must not be able to hide a value by holding it.
  const ownWords = sentence.replace(quoted(step.name), '').replace(/'/g, ' ');
  const isSaid = (value: unknown, field: string): boolean =>
    ` ${ownWords} `.includes(` ${words.value([field], value).replace(/[“”]/g, '')} `);
  return { sentence, details: words.describe(omitBy(fields, isSaid)) };
}

function fieldsOf({ action, diff }: ShownStep): Fields {
  const side = action === 'delete' ? 'before' : 'after';
  return mapValues(diff, (change) => (isFields(change) ? change[side] : change));
}

function slotsOf(phrase: string): string[] {
  return [...phrase.matchAll(SLOT)].map(([, field = '']) => field);
}
