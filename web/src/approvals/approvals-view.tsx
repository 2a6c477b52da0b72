import { Button, Stack } from '@mantine/core';
import { ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApprovals } from '../api/approvals';
import { Empty } from '../components/empty';
import { Loaded } from '../components/loaded';
import { Panel } from '../components/panel';
import { View } from '../components/view';
import { ApprovalCard } from './approval-card';
import { type Decided, DecidedNotice } from './decided-notice';
import { type Choice, DecisionDialog } from './decision-dialog';

const BATCH = 20;

export function ApprovalsView(): ReactNode {
  const approvals = useApprovals();
  const [limit, setLimit] = useState(BATCH);
  // Held here, because a card goes away as soon as its request is settled.
  const [choice, setChoice] = useState<Choice>();
  const [decided, setDecided] = useState<Decided>();

  return (
    <View
      title="Approvals"
      lead="Changes that wait for a person. Nothing is sent until one approves."
    >
      {decided && <DecidedNotice key={decided.id} {...decided} />}
      <Loaded query={approvals}>
        {(changes) => (
          <Stack>
            {changes.length === 0 && (
              <Panel>
                <Empty icon={ShieldCheck} title="Nothing is waiting">
                  Changes that match <code>MCP_UNIFI_APPROVAL_REQUIRED</code> appear here as they
                  are asked for.
                </Empty>
              </Panel>
            )}
            {changes.slice(0, limit).map((change) => (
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
        <DecisionDialog {...choice} onDecided={setDecided} onClose={() => setChoice(undefined)} />
      )}
    </View>
  );
}
