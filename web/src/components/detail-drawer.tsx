import { Drawer } from '@mantine/core';
import type { ReactNode } from 'react';
import { useOpenerFocus } from './use-opener-focus';

interface Props {
  readonly title: string;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

export function DetailDrawer({ title, onClose, children }: Props): ReactNode {
  useOpenerFocus();
  return (
    <Drawer opened title={title} onClose={onClose}>
      {children}
    </Drawer>
  );
}
