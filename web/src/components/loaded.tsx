import { Anchor, Skeleton, Stack } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import css from './feedback.module.css';
import { Failure } from './notice';

interface Props<Data> {
  readonly query: UseQueryResult<Data>;
  readonly children: (data: Data) => ReactNode;
}

/** A query's loading and error states. What was loaded stays in view if a refresh fails. */
export function Loaded<Data>({ query, children }: Props<Data>): ReactNode {
  if (query.isPending) return <Loading />;
  const retry = (
    <Anchor component="button" type="button" inherit onClick={() => void query.refetch()}>
      Try again
    </Anchor>
  );
  return (
    <>
      <Failure error={query.error} action={retry} />
      {query.data !== undefined && (
        <div className={css.loaded} aria-busy={query.isPlaceholderData}>
          {children(query.data)}
        </div>
      )}
    </>
  );
}

export function Loading(): ReactNode {
  return (
    <Stack p="md" gap="sm" role="status" aria-label="Loading" aria-busy>
      {['45%', '90%', '70%'].map((width) => (
        <Skeleton key={width} height={14} width={width} />
      ))}
    </Stack>
  );
}
