import { Anchor, Button, Group } from '@mantine/core';
import { sortBy } from 'es-toolkit/array';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type OpenChange, useOpenChanges } from '../api/changes';
import { Loaded } from '../components/loaded';
import { Muted } from '../components/muted';
import { Warnings } from '../components/notice';
import { Panel } from '../components/panel';
import { Pill } from '../components/pill';
import { callerOf, formatShortTime } from '../format';
import { ChangeActions } from './actions';
import css from './changes.module.css';
import { EndingPill } from './ending';
import { Progress } from './rollout';
import { useFirst } from './use-first';

/** What still wants a person's eye, however long ago it was made. Absent if there is nothing. */
export function OpenPanel(): ReactNode {
  const query = useOpenChanges();
  const urgentFirst = sortBy(query.data?.rows ?? [], [
    ({ ending_error, status, collect }) =>
      [ending_error, status === 'applying', collect, true].findIndex(Boolean),
    ({ undo_at = '' }) => undo_at,
  ]);
  const [rows, more] = useFirst(urgentFirst, 5);
  if (rows.length === 0 && !query.isError) return null;
  return (
    <Panel title="Running, timed or to collect" actions={more}>
      <Loaded query={query}>
        {({ notes }) => (
          <>
            <Warnings warnings={notes} />
            <ul className={css.rows}>
              {rows.map((change) => (
                <Row key={change.change_id} change={change} />
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Row({ change }: { change: OpenChange }): ReactNode {
  const { change_id, summary, controller, status, collect, sites, stages } = change;
  const href = `/changes/${change_id}`;
  const parts = sites ?? stages;
  return (
    <li>
      <div>
        <Anchor component={Link} href={href} inherit fw={550}>
          {summary}
        </Anchor>
        <p>
          <Muted>
            {callerOf(change)}
            {!sites && ` · ${controller}`}
            {collect && ` · ${collect.what.join(', ')}, until ${formatShortTime(collect.until)}`}
          </Muted>
        </p>
        {parts && status === 'applying' && <Progress parts={parts} />}
      </div>
      <Group gap="xs">
        {status === 'applying' && <Pill tone="info">Running</Pill>}
        <EndingPill change={change} />
        <ChangeActions change={change} isBrief />
        {collect && (
          <Button component={Link} href={href} size="xs">
            Collect
          </Button>
        )}
      </Group>
    </li>
  );
}
