import { Paper } from '@mantine/core';
import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import type { AuditStats, Bucket } from '../api/types';
import { Counts } from './counts';
import { colourOf, OUTCOMES } from './outcomes';

const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--muted)', fontSize: 11 } };
const CLOCK = { hour: '2-digit', minute: '2-digit' } as const;

const LABELS: Record<Bucket, Intl.DateTimeFormat> = {
  minute: new Intl.DateTimeFormat('en-GB', CLOCK),
  hour: new Intl.DateTimeFormat('en-GB', { weekday: 'short', ...CLOCK }),
  day: new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' }),
};

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

export function CallsChart({ stats: { bucket, buckets } }: { stats: AuditStats }): ReactNode {
  const labelOf = (start: string): string => LABELS[bucket].format(new Date(start));
  const tip = ({ label }: { label?: string | number }): ReactNode => {
    const counts = buckets.find(({ start }) => start === label);
    return (
      counts && (
        <Paper withBorder shadow="sm" p="xs" role="status">
          <h3>{labelOf(counts.start)}</h3>
          <Counts counts={counts} />
        </Paper>
      )
    );
  };
  return (
    <BarChart
      responsive
      width="100%"
      height="100%"
      data={buckets}
      barCategoryGap="14%"
      aria-label={`Calls per ${bucket}`}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis {...AXIS} dataKey="start" tickFormatter={labelOf} minTickGap={48} height={22} />
      <YAxis
        {...AXIS}
        allowDecimals={false}
        niceTicks="snap125"
        width={38}
        tickFormatter={(value: number) => compact.format(value)}
      />
      <Tooltip
        content={tip}
        cursor={{ fill: 'var(--accent-soft)', stroke: 'none' }}
        isAnimationActive={false}
      />
      {OUTCOMES.map(({ value }) => (
        <Bar
          key={value}
          dataKey={value}
          stackId="calls"
          fill={colourOf(value)}
          isAnimationActive={false}
        />
      ))}
    </BarChart>
  );
}
