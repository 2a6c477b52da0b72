import { rulesOf, type SiteModel } from '../../model/index.js';
import { partsOf, type Question } from '../parts.js';

/** A sentence on when schedules were judged, if one bears on the question or, without one, on the site. */
export function describeTime(model: SiteModel, at: Date, question?: Question): string[] {
  if (!model.timeZone || !rulesOf(model).some(({ schedule }) => schedule)) return [];
  const timeless =
    question && partsOf(model, { ...question, service: { ...question.service, at: undefined } });
  if (timeless?.every(({ doubts }) => doubts.every(({ schedule }) => !schedule))) return [];
  const time = at.toLocaleString('en-GB', {
    timeZone: model.timeZone,
    dateStyle: 'full',
    timeStyle: 'short',
  });
  return [
    `Schedules are judged for ${time} in ${model.timeZone}. At other times the answer may differ.`,
  ];
}
