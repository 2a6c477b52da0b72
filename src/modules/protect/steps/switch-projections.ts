import { mapValues } from 'es-toolkit/object';
import { type Fields, fieldsIn, type Projection, recordsIn, type Step } from '../../../index.js';
import type { SwitchName } from './switches.js';

type Project = (step: Step, wanted: Fields) => Projection;

function inRecord({ id }: Step, patch: (record: Fields) => Fields): Projection {
  return { app: 'protect', field: 'id', id, edit: (record) => ({ ...record, ...patch(record) }) };
}

/** Where each switch's `read` will find the state that a step sets. */
export const SWITCH_PROJECTIONS: Readonly<Record<SwitchName, Project>> = {
  message: (step, wanted) => inRecord(step, () => wanted),

  patrol: (step, { patrol }) =>
    inRecord(step, () => ({ activePatrolSlot: typeof patrol === 'number' ? patrol : null })),

  streams: (step, wanted) => ({
    ...inRecord(step, () => mapValues(wanted, (isShared) => (isShared ? 'planned' : null))),
    field: undefined,
    only: [`/cameras/${step.id}/rtsps-stream`],
  }),

  output: (step, wanted) =>
    inRecord(step, ({ outputs }) => ({
      outputs: recordsIn(outputs).map((output) =>
        output.id === step.context?.output ? { ...output, ...wanted } : output,
      ),
    })),

  alarm: (step, { armed, ...choice }) => {
    const status = armed === undefined ? {} : { status: armed ? 'armed' : 'disabled' };
    const patch = ({ armMode }: Fields): Fields => ({
      armMode: { ...fieldsIn(armMode), ...status, ...choice },
    });
    return { ...inRecord(step, patch), field: undefined, only: ['/nvrs'] };
  },
};
