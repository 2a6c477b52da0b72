import { omit, pick } from 'es-toolkit/object';
import { type Fields, fieldsIn, isFields, recordsIn } from '../../common/json.js';

export const WORD_FIELDS = ['sentence', 'details', 'names'];

/** A copy of a plan's view or a result, with `edit` applied to its steps and to those of its groups. */
export function withSteps(
  view: Fields,
  edit: (steps: Fields[], owner: Fields) => Fields[],
): Fields {
  const { steps, plans } = view;
  return {
    ...view,
    ...(Array.isArray(steps) && steps.every(isFields) && { steps: edit(steps, view) }),
    ...(Array.isArray(plans) && { plans: recordsIn(plans).map((plan) => withSteps(plan, edit)) }),
  };
}

/** For programs, which may match the text of a summary, error or warning: the words only add fields. */
export function withWordsAdded(original: Fields, worded: Fields): Fields {
  return { ...original, ...pick(worded, ['steps', 'plans', 'outcome']), title: worded.summary };
}

/** Takes out what is there only for people, which would make a model's reply longer. */
export function withoutWords(view: Fields): Fields {
  return withSteps(withoutCells(view), (steps) => steps.map((step) => omit(step, WORD_FIELDS)));
}

/** The cells of the access matrix are only for the page, which draws them. */
export function withoutCells(view: Fields): Fields {
  const impact = fieldsIn(view.impact);
  const access = fieldsIn(impact.access);
  return 'cells' in access
    ? { ...view, impact: { ...impact, access: omit(access, ['cells']) } }
    : view;
}
