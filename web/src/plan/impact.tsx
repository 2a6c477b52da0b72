import { Stack } from '@mantine/core';
import { uniq } from 'es-toolkit/array';
import type { ReactNode } from 'react';
import { warningsBeside } from '../../../src/changes/show/access-lists';
import { ChangedCells } from '../access/changed-cells';
import type { PlanView } from '../api/types';
import { Facts } from '../components/facts';
import { Muted } from '../components/muted';
import { Notice, Warnings } from '../components/notice';
import { formatNumber, wordsOf } from '../format';
import { Access } from './access';

export function Impact({ plan }: { plan: PlanView }): ReactNode {
  return (
    <Stack gap="xs">
      <Effects plan={plan} />
      <ChangedCells access={plan.impact.access} />
    </Stack>
  );
}

/** What a change opens and closes, and whom it touches. `ends` says when it ends. */
export function Effects({ plan, ends }: { plan: PlanView; ends?: ReactNode }): ReactNode {
  const { connected_clients: clients, references } = plan.impact;
  const users = references.map(({ type, name, id }) => (
    <p key={`${type} ${id}`}>
      <bdi>{name}</bdi> <Muted>{wordsOf(type)}</Muted>
    </p>
  ));
  return (
    <Stack gap="xs">
      <h3>What it affects</h3>
      <Risks plan={plan} />
      <Facts
        facts={{
          // Many kinds of step count none, so zero does not mean that nobody is touched.
          Clients: clients > 0 && `${formatNumber(clients)} connected`,
          'Used by': users.length > 0 && users,
          Ends: ends,
          Reversible: whyIrreversible(plan).length > 0 ? 'No' : plan.undoable && 'Yes',
        }}
      />
    </Stack>
  );
}

/** All that a person must have seen before the change runs. */
export function Risks({ plan }: { plan: PlanView }): ReactNode {
  const { cuts_off_server, confirm_because, access, warnings } = plan.impact;
  const irreversible = whyIrreversible(plan);
  return (
    <>
      {cuts_off_server && (
        <Notice tone="bad">
          <strong>Cuts this server off from the console.</strong> {cuts_off_server}
        </Notice>
      )}
      {confirm_because && <Notice tone="bad">{confirm_because}</Notice>}
      {access && <Access access={access} />}
      <Warnings
        warnings={warningsBeside(access, warnings).filter(
          (text) => !confirm_because?.includes(text),
        )}
      />
      {irreversible.length > 0 && (
        <Notice tone="warn">
          <strong>It cannot be undone.</strong> {irreversible.join(' ')}
        </Notice>
      )}
    </>
  );
}

function whyIrreversible({ steps, plans }: PlanView): string[] {
  const all = plans?.flatMap((group) => group.steps) ?? steps;
  return uniq(all.flatMap((step) => step.irreversible ?? []));
}
