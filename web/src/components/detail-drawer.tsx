import { Box, Drawer } from '@mantine/core';
import type { ReactNode } from 'react';
import { useServerAnswers } from '../api/heartbeat';
import { useIsGuarded } from './leave-guard';
import { Notice } from './notice';

interface Props {
  readonly title: string;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

export function DetailDrawer({ title, onClose, children }: Props): ReactNode {
  const guarded = useIsGuarded();
  const answers = useServerAnswers();
  return (
    <Drawer
      opened
      title={
        // With the focus on Close, a second Enter would shut what the first one opened.
        <span tabIndex={-1} data-autofocus>
          {title}
        </span>
      }
      closeOnEscape={!guarded}
      closeOnClickOutside={!guarded}
      onClose={onClose}
    >
      {/* The drawer covers the shell's banner. */}
      {!answers && (
        <Box mb="md">
          <Notice tone="bad">The server is not answering. This may be out of date.</Notice>
        </Box>
      )}
      {children}
    </Drawer>
  );
}
