import { Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { type OutsideChange, useOutsideChanges } from '../api/outside-changes';
import { DetailDrawer } from '../components/detail-drawer';
import { Facts } from '../components/facts';
import { Loaded } from '../components/loaded';
import { Notice } from '../components/notice';
import { Pill } from '../components/pill';
import { formatTime } from '../format';
import { Steps } from '../plan/steps';
import { ActionButtons } from './actions';
import { ChangeLink } from './change-link';
import { adminOf, useOutsidePage } from './outside-panel';

export function OutsideDrawer({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const find = (rows?: readonly OutsideChange[]): OutsideChange | undefined =>
    rows?.find(({ change_id }) => change_id === id);
  // Asking costs a reading of the whole site, so the list's row serves where it has one.
  const [controller, page] = useOutsidePage(false);
  const isListed = find(page.data?.history) !== undefined;
  const alone = useOutsideChanges({ controller, search: id }, !isListed && !page.isFetching);
  const query = isListed ? page : alone;
  const change = find(query.data?.history);
  return (
    <DetailDrawer title={change?.sentence ?? 'Change made elsewhere'} onClose={onClose}>
      <Loaded query={query}>
        {() =>
          change ? (
            <Details change={change} controller={controller} />
          ) : (
            <Notice tone="warn">The history of {controller} has no such change.</Notice>
          )
        }
      </Loaded>
    </DetailDrawer>
  );
}

function Details({ change, controller }: { change: OutsideChange; controller: string }): ReactNode {
  const { change_id, section, sentence, time, earliest_at, undone_by, changes } = change;
  const diff = Object.fromEntries(
    changes.map(({ field, secret, ...sides }) => [field, secret ? 'hidden' : sides]),
  );
  return (
    <Stack gap="lg">
      <Group justify="space-between">
        <Pill tone="neutral">{undone_by ? 'Undone' : 'Made elsewhere'}</Pill>
        {!undone_by && <ActionButtons kinds={['undo']} id={change_id} summary={sentence} />}
      </Group>
      <Facts
        facts={{
          By: adminOf(change),
          When: earliest_at
            ? `Between ${formatTime(earliest_at)} and ${formatTime(time)}`
            : formatTime(time),
          Controller: controller,
          'Undone by': undone_by && <ChangeLink id={undone_by} />,
          Id: <code>{change_id}</code>,
        }}
      />
      <Steps steps={[{ ...change, diff, type: section, id: change_id, tool: '' }]} />
    </Stack>
  );
}
