import { Injectable } from '@nestjs/common';
import { partition, uniq } from 'es-toolkit/array';
import { once } from 'es-toolkit/function';
import { omit, pick } from 'es-toolkit/object';
import type { Caller } from '../../auth/caller.js';
import { denies } from '../../auth/grants.js';
import { KnownNames } from '../../auth/known-names.js';
import { type Fields, fieldsIn, isFields, itemsIn, recordsIn, textOf } from '../../common/json.js';
import { withCurlyQuotes } from '../../common/text/name-text.js';
import { plainError } from '../../common/text/plain-error.js';
import { Journal, type JournalEntry } from '../journal/journal.js';
import { withSteps, WORD_FIELDS } from './for-people.js';
import { type LastUndo, type OutcomeFacts, outcomeOf, titleOf } from './outcome.js';
import { PlanWords } from './words/plan-words.js';
import { requoted } from './words/quoted.js';
import type { ShownStep } from './words/step-words.js';

/** The summary of a plain update, which lists the console's field names. */
const FIELD_SUMMARY = /^((?:[^:']+: )*?)(?:Change|Set) [\w-]+(?:, [\w-]+)* of .*$/;

/** One of them may be part of a name. */
const MANY_QUOTES = /(?:\p{Quotation_Mark}.*){3}/su;

type Row = Fields & OutcomeFacts & { readonly change_id: string; readonly undone_by?: string };

/** Turns changes, as a model gets them, into what a person reads. */
@Injectable()
export class ChangeDescriber {
  constructor(
    private readonly journal: Journal,
    private readonly words: PlanWords,
    private readonly names: KnownNames,
  ) {}

  /** Gives rows of the journal a readable title and their outcome. */
  async rows(reader: Caller, rows: readonly Fields[]): Promise<Fields[]> {
    const titleOfRow = await this.loadTitles(reader, rows);
    const undos = await this.undosAfter(rows as Row[]);
    return rows.map((row) => ({
      ...this.plan(reader, row),
      summary: titleOfRow(row),
      outcome: outcomeOf(row as Row, lastUndoOf(row as Row, undos)),
    }));
  }

  /** The readable titles of those of these changes that the journal has, by id. */
  async titles(reader: Caller, ids: readonly string[]): Promise<Map<string, string>> {
    const entries = await this.journal.findAll(uniq(ids));
    const rows = entries.map((entry) => ({ ...entry, change_id: entry.id }));
    const titleOfRow = await this.loadTitles(reader, rows);
    return new Map(rows.map((row) => [row.id, titleOfRow(row)]));
  }

  /** A write's preview or result. That of an undo is named after what it takes back. */
  async result(reader: Caller, result: Fields): Promise<Fields> {
    const { summary, controller, would_undo, resource, undone_change_id } = result;
    const shown = this.plan(reader, result);
    if (!isUndo(textOf(summary))) return shown;
    const undone = textOf(undone_change_id ?? fieldsIn(would_undo ?? resource).change_id);
    const [view] = (await this.journal.views([undone])).values();
    return {
      ...shown,
      summary: titleFrom(textOf(summary), view && this.plan(reader, { ...view, controller })),
    };
  }

  /** A plan's view, with a sentence for each step and plain errors. */
  plan(reader: Caller, plan: Fields): Fields {
    const hidesNames = once(() => this.hidesNames(reader, plan));
    const worded = withSteps(plan, (steps, owner) => {
      // A long reply leaves out some diffs, and a tool's own result may have `steps` too.
      const [whole, rest] = partition(steps, isWholeStep);
      if (!hidesNames() && whole.every(({ sentence }) => sentence))
        return steps.map((step) => omit(step, ['names']));
      const words = this.words.withoutNames(whole as unknown as ShownStep[], textOf(owner.summary));
      const bare = (step: Fields): Fields => omit(step, WORD_FIELDS);
      return [
        ...whole.map((step, index) => ({ ...bare(step), ...words[index] })),
        ...rest.map(bare),
      ];
    });
    const { summary, impact } = worded;
    return {
      ...withPlainErrors(worded),
      ...(typeof summary === 'string' && {
        summary: titleFrom(summary, isUndo(summary) ? undefined : worded),
      }),
      ...(isFields(impact) &&
        'warnings' in impact && {
          impact: {
            ...impact,
            warnings: itemsIn(impact.warnings).map((text) => plainError(textOf(text))),
          },
        }),
    };
  }

  /** The preview of a change that waits for its token, with the words that the journal has for it. */
  async preview<Preview extends object>(
    reader: Caller,
    tokenHash: string,
    preview: Preview,
  ): Promise<Preview> {
    const entry = await this.journal.findByToken(tokenHash);
    const view = entry && pick(await this.journal.view(entry.id), ['steps', 'plans']);
    return (await this.result(reader, fieldsIn({ ...preview, ...view }))) as Preview;
  }

  /** Reads the plans that these rows' titles need, in one query. */
  private async loadTitles(
    reader: Caller,
    rows: readonly Fields[],
  ): Promise<(row: Fields) => string> {
    const titled = rows.filter(({ summary }) =>
      callsIn(textOf(summary)).some((call) => FIELD_SUMMARY.test(call) || MANY_QUOTES.test(call)),
    );
    const views = await this.journal.views(titled.map(titleSourceOf));
    return (row) => {
      const view = views.get(titleSourceOf(row));
      const source = view && this.plan(reader, { ...view, controller: row.controller });
      return titleFrom(textOf(row.summary), source);
    };
  }

  /** A name may come from any list that planning read, so the denial of one read hides them all. */
  private hidesNames(reader: Caller, plan: Fields): boolean {
    if (!reader.grants.some(({ deny }) => deny)) return false;
    const { tools, controllers: all } = this.names.known();
    const named = textOf(plan.controller);
    const controllers = named === '' || named === '*' ? all : [named];
    const groups = [plan, ...recordsIn(plan.plans)];
    const used = new Set(groups.flatMap(({ steps }) => recordsIn(steps).map(({ tool }) => tool)));
    const modules = new Set(tools.filter(({ name }) => used.has(name)).map(({ module }) => module));
    return tools.some(
      (tool) =>
        tool.effect === 'read' &&
        (modules.size === 0 || modules.has(tool.module)) &&
        controllers.some((controller) => denies(reader, tool, controller)),
    );
  }

  /** The undos of these changes, their undos and so on, by id. */
  private async undosAfter(rows: readonly Row[]): Promise<Map<string, JournalEntry>> {
    const found = new Map<string, JournalEntry>();
    let ids = rows.flatMap(({ undone_by }) => undone_by ?? []);
    while (ids.length > 0) {
      const entries = await this.journal.findAll(ids);
      for (const entry of entries) found.set(entry.id, entry);
      ids = entries.flatMap(({ undone_by }) => undone_by ?? []).filter((id) => !found.has(id));
    }
    return found;
  }
}

function isWholeStep({ diff, action, type, id, name }: Fields): boolean {
  return isFields(diff) && [action, type, id, name].every((text) => typeof text === 'string');
}

/** An undo is named after what it takes back. */
function titleSourceOf({ summary, undoes, change_id }: Fields): string {
  return textOf(isUndo(textOf(summary)) ? undoes : change_id);
}

function isUndo(summary: string): boolean {
  return /^(On \d+ sites?: )?Undo: /.test(titleOf(summary));
}

/** A set's summary lists those of its calls. */
function callsIn(summary: string): string[] {
  return summary.split('; ');
}

/** Puts a step's sentence in the place of a summary that lists fields. */
function titleFrom(whole: string, plan: Fields | undefined): string {
  const [group = plan, ...otherGroups] = recordsIn(plan?.plans);
  const steps = recordsIn(group?.steps);
  const names = uniq(steps.map(({ name }) => textOf(name)));
  const title = requoted(
    titleOf(whole),
    names.filter((name) => /\p{Quotation_Mark}/u.test(name)),
  );
  if (otherGroups.length > 0) return withCurlyQuotes(title);
  // A name with a semicolon would put a set's summaries out of step.
  const isAbout = (summary: string, { name }: Fields): boolean =>
    steps.length === 1 || summary.includes(textOf(name));
  const isSet = steps.some(({ call }) => call !== undefined);
  const calls = (isSet ? callsIn(title) : [title]).map((summary, index) => {
    const [step, ...others] = steps.filter(({ call = 1 }) => call === index + 1);
    if (!step?.sentence || others.length > 0 || !isAbout(summary, step)) return summary;
    return summary.replace(FIELD_SUMMARY, (_, prefix: string) => prefix + textOf(step.sentence));
  });
  return withCurlyQuotes(calls.join('; '));
}

function lastUndoOf(row: Row, undos: ReadonlyMap<string, JournalEntry>): LastUndo | undefined {
  let last: LastUndo | undefined;
  for (let undo = undos.get(row.undone_by ?? ''); undo; undo = undos.get(undo.undone_by ?? ''))
    last = {
      id: undo.id,
      redoes: last !== undefined && !last.redoes,
      at: undo.finished_at ?? undefined,
    };
  return last;
}

/** Also in each site or stage of a rollout. The first wording stays, for whoever looks for the cause. */
function withPlainErrors(row: Fields): Fields {
  const plain: Record<string, unknown> = { ...row };
  for (const field of ['error', 'ending_error']) {
    const text = row[field];
    if (typeof text === 'string') plain[field] = plainError(text);
  }
  if (plain.error !== row.error) plain.error_detail = row.error;
  for (const field of ['sites', 'stages']) {
    const parts = row[field];
    if (Array.isArray(parts) && parts.every(isFields)) plain[field] = parts.map(withPlainErrors);
  }
  return plain;
}
