import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { type Column, DataTable } from '../components/data-table';
import { Pill } from '../components/pill';
import { Verdict } from '../components/verdict';
import { Certificate } from './certificate';
import { type ControllerRow, hostOf } from './controller-state';
import css from './overview.module.css';

/** With many controllers, the server takes a few minutes to come round to each. */
const MAX_AGE_MS = 300_000;

interface Props {
  readonly rows: readonly ControllerRow[];
  readonly query: UseQueryResult;
}

export function ControllerTable({ rows, query }: Props): ReactNode {
  const columns: Column<ControllerRow>[] = [
    { title: 'Name', cell: nameOf },
    {
      title: 'State',
      cell: ({ tone, label, checked_at }) =>
        checked_at ? (
          <div className={css.state}>
            <Verdict tone={tone} query={query} checkedAt={checked_at} maxAgeMs={MAX_AGE_MS}>
              {label}
            </Verdict>
          </div>
        ) : (
          <Pill tone={tone === 'good' ? 'neutral' : tone}>{label}</Pill>
        ),
    },
    { title: 'Host', wide: true, cell: (row) => hostOf(row) ?? '–' },
    { title: 'Site', wide: true, cell: ({ site }) => site ?? '–' },
    { title: 'Version', wide: true, cell: ({ version }) => version ?? '–' },
    { title: 'Certificate', wide: true, cell: (row) => <Certificate {...row} /> },
  ];
  return (
    <DataTable
      label="Controllers"
      columns={columns}
      rows={rows}
      keyOf={({ name }) => name}
      brief={briefOf}
    />
  );
}

function nameOf({ name, console_name, detail }: ControllerRow): ReactNode {
  return (
    <>
      {name}
      {console_name && (
        <p className={css.detail} data-tone="neutral">
          {console_name}
        </p>
      )}
      {detail && (
        <p className={css.detail} data-tone="bad">
          {detail}
        </p>
      )}
    </>
  );
}

function briefOf(row: ControllerRow): ReactNode {
  return (
    <>
      <p>{[hostOf(row), row.version].filter(Boolean).join(' · ')}</p>
      {row.certificate && <Certificate {...row} />}
    </>
  );
}
