import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';

export function ChangeLink({ id }: { id: string }): ReactNode {
  return (
    <Anchor component={Link} href={`/changes/${encodeURIComponent(id)}`} underline="always" inherit>
      <code>{id}</code>
    </Anchor>
  );
}
