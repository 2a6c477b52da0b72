import { Box, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import type { OutcomeCounts } from '../api/types';
import { Muted } from '../components/muted';
import { formatNumber } from '../format';
import { colourOf, OUTCOMES } from './outcomes';

/** The chart's legend, with a figure for each colour. */
export function Counts({ counts }: { counts: OutcomeCounts }): ReactNode {
  return (
    <Group gap="2px 16px" fz="sm">
      {OUTCOMES.map(({ value, label }) => (
        <Group key={value} gap={6}>
          <Box w={9} h={9} bdrs={2} bg={colourOf(value)} />
          <span>
            <Muted>{label}</Muted> <strong>{formatNumber(counts[value])}</strong>
          </span>
        </Group>
      ))}
    </Group>
  );
}
