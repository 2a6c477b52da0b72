import type { ReactNode } from 'react';
import type { AccessChange } from '../../../src/changes/change';
import { accessLists } from '../../../src/changes/show/access-lists';
import { Muted } from '../components/muted';
import { Notice } from '../components/notice';

const TONES = { opens: 'warn', closes: 'info', unknown: 'warn' } as const;

export function Access({ access }: { access: AccessChange }): ReactNode {
  const lists = accessLists(access);
  if (lists.length === 0) return <Muted>It opens and closes nothing.</Muted>;
  return lists.map(({ key, title, sentences }) => (
    <Notice key={key} tone={TONES[key]}>
      <strong>{title}</strong>
      {sentences.map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
    </Notice>
  ));
}
