import type { ReactNode } from 'react';
import type { Step } from '../api/types';
import css from './plan.module.css';

type Side = 'before' | 'after';

const SIDES: Record<Step['action'], readonly Side[]> = {
  create: ['after'],
  update: ['before', 'after'],
  delete: ['before'],
  command: ['after'],
};

export function Diff({ step: { action, diff } }: { step: Step }): ReactNode {
  const fields = Object.entries(diff) as [string, string | Partial<Record<Side, unknown>>][];
  if (fields.length === 0) return null;
  return (
    <table className={css.diff}>
      <thead>
        <tr>
          <th>Field</th>
          {SIDES[action].map((side) => (
            <th key={side}>{side === 'before' ? 'Before' : 'After'}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {fields.map(([field, change]) => (
          <tr key={field}>
            <th scope="row">
              <code>{field}</code>
            </th>
            {SIDES[action].map((side) => (
              // A secret field has the mask in place of its two sides.
              <td key={side}>
                {typeof change === 'string' ? (
                  <i>hidden</i>
                ) : (
                  <Value side={side} value={change[side]} />
                )}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Value({ side, value }: { side: Side; value: unknown }): ReactNode {
  if (value === undefined || value === null) return <i>not set</i>;
  if (value === '') return <i>empty</i>;
  return (
    <code className={css.value} data-tone={side === 'before' ? 'bad' : 'good'}>
      {typeof value === 'string' ? value : JSON.stringify(value, null, 2)}
    </code>
  );
}
