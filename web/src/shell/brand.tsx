import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import logo from './logo.svg';

export function Brand(): ReactNode {
  return (
    <Group gap={10} wrap="nowrap">
      <img src={logo} alt="" width={26} height={26} />
      <Text fw={650} fz={15} lts="-0.01em">
        mcp-unifi
      </Text>
    </Group>
  );
}
