import { Group, SegmentedControl } from '@mantine/core';
import type { ReactNode } from 'react';
import { type AuditFilter, type Facet, RANGES, useNames } from '../api/audit';
import { FilterSelect } from '../components/filter-select';
import { Failure } from '../components/notice';
import { OUTCOMES } from './outcomes';

const FACETS: readonly (readonly [Facet, string])[] = [
  ['client', 'Client'],
  ['tool', 'Tool'],
  ['controller', 'Controller'],
  ['outcome', 'Outcome'],
];

interface Props {
  readonly filter: AuditFilter;
  readonly onChange: (filter: AuditFilter) => void;
}

export function Filters({ filter, onChange }: Props): ReactNode {
  const names = useNames();
  return (
    <>
      <Group gap="xs">
        <SegmentedControl
          aria-label="Time range"
          flex="1 1 17rem"
          data={Object.keys(RANGES) as AuditFilter['range'][]}
          value={filter.range}
          onChange={(range) => onChange({ ...filter, range })}
        />
        {FACETS.map(([facet, label]) => (
          <FilterSelect
            key={facet}
            label={label}
            all={`Any ${facet}`}
            options={
              facet === 'outcome'
                ? OUTCOMES.map(({ value, label }) => ({ value, label }))
                : (names.data?.[facet].toSorted() ?? [])
            }
            value={filter[facet]}
            onChange={(value) => onChange({ ...filter, [facet]: value })}
          />
        ))}
      </Group>
      <Failure error={names.error} />
    </>
  );
}
