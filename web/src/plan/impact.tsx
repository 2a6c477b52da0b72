import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { PlanView } from '../api/types';
import { Facts } from '../components/facts';
import { Muted } from '../components/muted';
import { Notice, Warnings } from '../components/notice';
import { formatNumber, wordsOf } from '../format';
import { Access } from './access';

export function Impact({ plan: { impact, steps, plans } }: { plan: PlanView }): ReactNode {
  const all = plans?.flatMap((group) => group.steps) ?? steps;
  const irreversible = new Set(all.flatMap((step) => step.irreversible ?? []));
  const references = impact.references.map(({ type, name, id }) => (
    <p key={`${type} ${id}`}>
      <bdi>{name}</bdi> <Muted>{wordsOf(type)}</Muted>
    </p>
  ));
  return (
    <Stack gap="xs">
      <h3>What it affects</h3>
      {impact.cuts_off_server && (
        <Notice tone="bad">
          <strong>Cuts this server off from the console.</strong> {impact.cuts_off_server}
        </Notice>
      )}
      {impact.confirm_because && <Notice tone="bad">{impact.confirm_because}</Notice>}
      {impact.access && <Access access={impact.access} />}
      <Warnings
        warnings={impact.warnings.filter((text) => !impact.confirm_because?.includes(text))}
      />
      <Facts
        facts={{
          Clients:
            impact.connected_clients > 0
              ? `${formatNumber(impact.connected_clients)} connected`
              : 'None found',
          'Used by': references.length > 0 ? references : 'Nothing found',
          Reversible: irreversible.size > 0 ? `No. ${[...irreversible].join(' ')}` : 'Yes',
        }}
      />
    </Stack>
  );
}
