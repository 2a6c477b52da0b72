import { Button, Divider, Group } from '@mantine/core';
import { type ReactNode, useRef } from 'react';
import { Muted } from './muted';
import type { Trail } from './use-address';

interface Props {
  readonly trail: Trail;
  readonly next: string | undefined;
  /** The rows and `next` are still those of another page or filter. */
  readonly busy?: boolean;
  readonly labels?: readonly [back: string, forward: string];
}

export function Pager(props: Props): ReactNode {
  const { trail, next, busy, labels = ['Newer', 'Older'] } = props;
  const { positions } = trail;
  const bar = useRef<HTMLDivElement>(null);
  if (positions.length === 0 && next === undefined) return null;
  const button = (label: string, pages: readonly string[] | false): ReactNode => (
    // A button that is really disabled would lose the focus on the last page.
    <Button
      variant="default"
      size="xs"
      data-repeatable
      aria-disabled={!pages}
      data-disabled={!pages || undefined}
      onClick={() => {
        if (!pages) return;
        trail.set(pages);
        bar.current?.closest('section')?.scrollIntoView();
      }}
    >
      {label}
    </Button>
  );
  return (
    <>
      <Divider color="var(--line)" />
      <Group ref={bar} justify="flex-end" gap="xs" px="md" py="xs" fz="sm">
        <span aria-live="polite">
          <Muted>Page {positions.length + 1}</Muted>
        </span>
        {button(labels[0], positions.length > 0 && positions.slice(0, -1))}
        {button(labels[1], next !== undefined && !busy && [...positions, next])}
      </Group>
    </>
  );
}
