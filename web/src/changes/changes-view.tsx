import { SegmentedControl } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useLocation, useRoute } from 'wouter';
import { isOutsideId } from '../api/outside-changes';
import { useStatus } from '../api/status';
import { useFilters } from '../components/use-address';
import { View } from '../components/view';
import { ActContext, type Action, ActionDialogFor } from './actions';
import { ChangeDrawer } from './change-drawer';
import { JournalPanel } from './journal-panel';
import { OpenPanel } from './open-panel';
import { OutsideDrawer } from './outside-drawer';
import { OutsidePanel } from './outside-panel';

const PLACES = [
  { value: 'here', label: 'Made here' },
  { value: 'elsewhere', label: 'Made elsewhere' },
] as const;

export function ChangesView(): ReactNode {
  const hasHistory = useStatus().modules.some(({ name }) => name === 'network');
  const [{ made }, set] = useFilters({ made: ['here', 'elsewhere'] });
  const [action, setAction] = useState<Action>();
  const [, route] = useRoute<{ id: string }>('/changes/:id');
  const [, navigate] = useLocation();
  const Drawer = route && isOutsideId(route.id) ? OutsideDrawer : ChangeDrawer;

  return (
    <ActContext value={setAction}>
      <View
        title="Changes"
        lead={
          made === 'here'
            ? 'Every write made through this server, latest first.'
            : "What was changed in UniFi's own app, or by another program."
        }
        actions={
          hasHistory && (
            <SegmentedControl
              aria-label="Where the changes were made"
              data={[...PLACES]}
              value={made}
              onChange={(place) => set({ made: place })}
            />
          )
        }
      >
        {made === 'here' && <OpenPanel />}
        {made === 'here' ? <JournalPanel /> : <OutsidePanel />}
        {action ? (
          <ActionDialogFor action={action} onClose={() => setAction(undefined)} />
        ) : (
          route && <Drawer key={route.id} id={route.id} onClose={() => navigate('/changes')} />
        )}
      </View>
    </ActContext>
  );
}
