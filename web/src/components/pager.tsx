import { Button, Divider, Group } from '@mantine/core';
import { type ReactNode, useRef, useState } from 'react';
import { Muted } from './muted';

export interface Trail<Position> {
  /** Where each page after the first began. */
  readonly positions: readonly Position[];
  readonly set: (positions: readonly Position[]) => void;
}

/** The pages that were turned. It starts again when `filter` changes. */
export function useTrail<Position>(filter: unknown): Trail<Position> {
  const [trail, setTrail] = useState({ filter, positions: [] as readonly Position[] });
  if (trail.filter !== filter) setTrail({ filter, positions: [] });
  return { positions: trail.positions, set: (positions) => setTrail({ filter, positions }) };
}

interface Props<Position> {
  readonly trail: Trail<Position>;
  readonly next: Position | undefined;
  readonly busy: boolean;
}

export function Pager<Position>({ trail, next, busy }: Props<Position>): ReactNode {
  const { positions } = trail;
  const bar = useRef<HTMLDivElement>(null);
  const turnTo = (pages: readonly Position[]): void => {
    trail.set(pages);
    bar.current?.closest('section')?.scrollIntoView();
  };
  if (positions.length === 0 && next === undefined) return null;
  const older = (): void => {
    if (!busy && next !== undefined) turnTo([...positions, next]);
  };
  return (
    <>
      <Divider color="var(--line)" />
      <Group ref={bar} justify="flex-end" gap="xs" px="md" py="xs" fz="sm">
        <Muted>Page {positions.length + 1}</Muted>
        <Button
          variant="default"
          size="xs"
          disabled={positions.length === 0}
          onClick={() => turnTo(positions.slice(0, -1))}
        >
          Newer
        </Button>
        <Button variant="default" size="xs" disabled={next === undefined} onClick={older}>
          Older
        </Button>
      </Group>
    </>
  );
}
