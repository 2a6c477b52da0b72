import { Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import css from './layout.module.css';

interface Props {
  readonly title: string;
  readonly lead: string;
  readonly actions?: ReactNode;
  readonly children: ReactNode;
}

export function View({ title, lead, actions, children }: Props): ReactNode {
  return (
    <Stack gap="md">
      <Group justify="space-between" align="flex-end" gap="sm" mb={4}>
        <div>
          <h1>{title}</h1>
          <p className={css.muted}>{lead}</p>
        </div>
        {actions}
      </Group>
      {children}
    </Stack>
  );
}
