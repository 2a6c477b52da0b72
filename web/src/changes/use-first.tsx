import { Button } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { formatNumber } from '../format';

/** The first items of a long list, and a button that shows them all. */
export function useFirst<Item>(items: readonly Item[], count: number): [Item[], ReactNode] {
  const [showsAll, setShowsAll] = useState(false);
  const button = items.length > count && (
    <Button variant="default" size="xs" onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? 'Show fewer' : `Show all ${formatNumber(items.length)}`}
    </Button>
  );
  return [items.slice(0, showsAll ? undefined : count), button];
}
