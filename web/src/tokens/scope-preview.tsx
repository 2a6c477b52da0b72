import { Stack } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useScopeExplanation } from '../api/tokens';
import { Loaded } from '../components/loaded';
import { Muted } from '../components/muted';
import { Notice, Warnings } from '../components/notice';
import css from './tokens.module.css';
import { ToolList } from './tool-list';

const TYPING_PAUSE_MS = 250;

/** What the server makes of a scope. */
export function ScopePreview({ scope }: { scope: string }): ReactNode {
  const [settled] = useDebouncedValue(scope, TYPING_PAUSE_MS);
  return (
    <section className={css.preview} aria-label="Resulting tools" tabIndex={0}>
      <Loaded query={useScopeExplanation(settled)}>
        {({ tools, shared_tools, warnings, excess }) => (
          <Stack gap="sm">
            {excess && <Notice tone="bad">You cannot issue this: {excess}.</Notice>}
            <Warnings warnings={warnings} />
            <ToolList tools={tools} shared_tools={shared_tools} />
            {tools.length === 0 && (
              <Muted>Choose a level for a module to see its tools here.</Muted>
            )}
          </Stack>
        )}
      </Loaded>
    </section>
  );
}
