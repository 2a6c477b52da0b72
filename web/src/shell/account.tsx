import { ActionIcon, Text, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { LogOut, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { signOut } from '../api/query-client';
import { useStatus } from '../api/status';
import css from './shell.module.css';

const BUTTON = { variant: 'default', size: 30 };

export function Account(): ReactNode {
  const { subject, client_id, roles } = useStatus();
  // Suspending transitions would add a <style> element.
  const { setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  return (
    <div className={css.account}>
      <div>
        <Text fz="sm" fw={600} truncate>
          {subject ?? client_id ?? 'No authentication'}
        </Text>
        <Text fz="xs" c="dimmed" truncate className="wide-only">
          {roles.join(', ') || 'no roles'}
        </Text>
      </div>
      <ActionIcon
        {...BUTTON}
        aria-label={`Use the ${other} theme`}
        title={`Use the ${other} theme`}
        onClick={() => setColorScheme(other)}
      >
        {other === 'dark' ? <Moon size={15} /> : <Sun size={15} />}
      </ActionIcon>
      {client_id !== null && (
        <ActionIcon {...BUTTON} aria-label="Sign out" title="Sign out" onClick={signOut}>
          <LogOut size={15} />
        </ActionIcon>
      )}
    </div>
  );
}
