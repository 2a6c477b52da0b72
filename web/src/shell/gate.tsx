import { Stack } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { Panel } from '../components/panel';
import { Brand } from './brand';
import css from './shell.module.css';

/** The frame of what comes before the console. */
export function Gate({ title, children }: { title: string; children: ReactNode }): ReactNode {
  useDocumentTitle(`${title} · mcp-unifi`);
  return (
    <main className={css.gate}>
      <Brand />
      <Panel>
        <Stack p="xl">
          <h1>{title}</h1>
          {children}
        </Stack>
      </Panel>
    </main>
  );
}
