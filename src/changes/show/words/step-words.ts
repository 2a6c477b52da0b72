import { mapValues, omit } from 'es-toolkit/object';
import { lowerFirst, upperFirst } from 'es-toolkit/string';
import { type Fields, isFields } from '../../../common/json.js';
import type { Step } from '../../change.js';
import { FieldWords, isEmpty, own } from './field-words.js';
import { isId, isMac, nameIn } from './record-names.js';
import { clausesOf } from './update-clauses.js';
import type { FindRecord, Wording } from './wording.js';

const MAX_DETAILS = 30;
const SLOT = /\{([\w-]+)\}/g;

/** A step as a person reads it. */
export interface StepWords {
  readonly sentence: string;
  /** What the sentence leaves out, one field each. */
  readonly details?: readonly string[];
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
}

export function wordsFor(step: ShownStep, sources: WordSources): StepWords {
  const words = new FieldWords(step.type, sources.wording, sources.find);
  const subject = subjectOf(step, sources, words);
  const { sentence, details = [] } =
    step.action === 'update'
      ? updateWords(step, subject, words)
      : wholeRecordWords(step, subject, sources.wording, words);
  const more = details.length - MAX_DETAILS;
  const shown = [...details.slice(0, MAX_DETAILS), ...(more > 0 ? [`and ${more} more`] : [])];
  return { sentence, ...(shown.length > 0 && { details: shown.map(upperFirst) }) };
}

function subjectOf(
  step: ShownStep,
  { wording, find, noun }: WordSources,
  words: FieldWords,
): string {
  const { type, name } = step;
  const custom = own(wording.subjects, type);
  if (custom) return custom(step, find);
  const kind = own(wording.nouns, type) ?? noun ?? words.spell(type);
  const known = isId(name) || isMac(name) ? nameIn(find(name)) : name;
  if (known === undefined && isId(name)) return `an unnamed ${kind}`;
  return known === kind ? `the ${kind}` : `the ${kind} ${known ?? name}`;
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

/** A create, a delete or a command. */
function wholeRecordWords(
  { action, type, tool, name, diff }: ShownStep,
  subject: string,
  wording: Wording,
  words: FieldWords,
): StepWords {
  const side = action === 'delete' ? 'before' : 'after';
  const fields = mapValues(diff, (change) => (isFields(change) ? change[side] : change));
  const said = Object.keys(fields).filter((field) => fields[field] === name);
  const slotsOf = (template: string): string[] =>
    [...template.matchAll(SLOT)].map(([, slot = '']) => slot);
  const given: Record<string, string> = { it: subject, name };
  const fits = (template: string): boolean =>
    slotsOf(template).every((slot) => slot in given || !isEmpty(fields[slot]));
  const fill = (template: string): string => {
    said.push(...slotsOf(template));
    return template.replace(
      SLOT,
      (_, slot: string) => given[slot] ?? words.value([slot], fields[slot]),
    );
  };

  let sentence: string;
  if (action === 'command') {
    const template = [own(wording.commands, tool) ?? []].flat().find(fits);
    sentence = template ? fill(template) : `${upperFirst(words.spell(tool))}: ${subject}`;
  } else {
    const phrases = (own(wording.phrases, type) ?? []).filter(fits).map(fill);
    sentence = [upperFirst(action), subject, ...phrases].join(' ').replaceAll(' , ', ', ');
  }
  return { sentence, details: action === 'delete' ? [] : words.describe(omit(fields, said)) };
}
