import type { ReactNode } from 'react';
import type { AccessChange } from '../../../src/changes/change';
import { accessLists } from '../../../src/changes/show/access-lists';
import { Muted } from '../components/muted';
import { Notice } from '../components/notice';
import css from './plan.module.css';

const TONES = { opens: 'warn', closes: 'info', unknown: 'warn' } as const;
/** Of what it closes. What it opens, or may, is never folded away. */
const FIRST_CLOSED = 3;

export function Access({ access }: { access: AccessChange }): ReactNode {
  const lists = accessLists(access);
  if (lists.length === 0) return <Muted>It opens and closes nothing.</Muted>;
  return lists.map(({ key, title, sentences }) => {
    const folds = key === 'closes' && sentences.length > FIRST_CLOSED + 1;
    const paragraphs = sentences.map((sentence) => (
      <p key={sentence} className={css.sentence}>
        {sentence}
      </p>
    ));
    return (
      <Notice key={key} tone={TONES[key]}>
        <strong>{title}</strong>
        {folds ? paragraphs.slice(0, FIRST_CLOSED) : paragraphs}
        {folds && (
          <details>
            <summary>More that it closes</summary>
            {paragraphs.slice(FIRST_CLOSED)}
          </details>
        )}
      </Notice>
    );
  });
}
