import { Button, Stack } from '@mantine/core';
import { sortBy } from 'es-toolkit/array';
import { ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useRoute } from 'wouter';
import { useApprovals } from '../api/approvals';
import { Empty } from '../components/empty';
import { Loaded } from '../components/loaded';
import { Panel } from '../components/panel';
import { View } from '../components/view';
import { ApprovalCard } from './approval-card';
import { type Choice, DecisionDialog } from './decision-dialog';
import { SettledNotice } from './settled-notice';

const BATCH = 20;

export function ApprovalsView(): ReactNode {
  const approvals = useApprovals();
  const [limit, setLimit] = useState(BATCH);
  // Held here, because a card goes away as soon as its request is settled.
  const [choice, setChoice] = useState<Choice>();
  const [decided, setDecided] = useState<string>();
  const linked = useRoute('/approvals/:id')[1]?.id;
  const isLinkSettled = approvals.data?.every(({ change_id }) => change_id !== linked);
  const settled = decided ?? (isLinkSettled ? linked : undefined);

  return (
    <View
      title="Approvals"
      lead="Changes that wait for a person. Nothing is sent until one approves."
    >
      {settled && <SettledNotice key={settled} id={settled} />}
      <Loaded query={approvals}>
        {(changes) => (
          <Stack>
            {changes.length === 0 && (
              <Panel>
                <Empty icon={ShieldCheck} title="Nothing is waiting">
                  A change waits here if it matches <code>MCP_UNIFI_APPROVAL_REQUIRED</code> or{' '}
                  <code>MCP_UNIFI_APPROVAL_WHEN</code>.
                </Empty>
              </Panel>
            )}
            {sortBy(changes, [({ change_id }) => change_id !== linked])
              .slice(0, limit)
              .map((change) => (
                <ApprovalCard
                  key={change.change_id}
                  change={change}
                  onChoose={(decision) => setChoice({ change, decision })}
                />
              ))}
            {changes.length > limit && (
              <Button variant="default" onClick={() => setLimit(limit + BATCH)}>
                Show more ({changes.length - limit} left)
              </Button>
            )}
          </Stack>
        )}
      </Loaded>
      {choice && (
        <DecisionDialog {...choice} onSettled={setDecided} onClose={() => setChoice(undefined)} />
      )}
    </View>
  );
}
