import { Drawer } from '@mantine/core';
import type { ReactNode } from 'react';
import { useIsGuarded } from './leave-guard';

interface Props {
  readonly title: string;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

export function DetailDrawer({ title, onClose, children }: Props): ReactNode {
  const guarded = useIsGuarded();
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
      {children}
    </Drawer>
  );
}
