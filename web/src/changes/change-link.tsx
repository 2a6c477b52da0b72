import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { isOutsideId } from '../api/outside-changes';

/** A change that was made elsewhere is looked for in its `controller`'s history. */
export function ChangeLink({
  id,
  controller = '',
}: {
  id: string;
  controller?: string;
}): ReactNode {
  const search = isOutsideId(id)
    ? `?${new URLSearchParams({ made: 'elsewhere', ...(controller && { controller }) })}`
    : '';
  return (
    <Anchor
      component={Link}
      href={`/changes/${encodeURIComponent(id)}${search}`}
      underline="always"
      inherit
    >
      <code>{id}</code>
    </Anchor>
  );
}
