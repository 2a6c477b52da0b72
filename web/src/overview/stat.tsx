import { Skeleton } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useFreshness } from '../components/verdict';
import { formatNumber } from '../format';
import css from './overview.module.css';

interface Props<Data> {
  readonly label: string;
  readonly href: string;
  readonly query: UseQueryResult<Data>;
  readonly count: (data: Data) => number;
}

export function Stat<Data>({ label, href, query, count }: Props<Data>): ReactNode {
  const { stale } = useFreshness({ query });
  return (
    <Link href={href} className={css.stat}>
      <span>{label}</span>
      {query.isPending && <Skeleton height={26} width={56} my={7} />}
      {!query.isPending && stale && <strong>Unknown</strong>}
      {query.isSuccess && !stale && <strong>{formatNumber(count(query.data))}</strong>}
    </Link>
  );
}
