import { Group, SegmentedControl } from '@mantine/core';
import type { ReactNode } from 'react';
import { type AuditFilter, RANGES, useNames } from '../api/audit';
import { FilterSelect } from '../components/filter-select';
import { Failure } from '../components/notice';
import { SearchBox } from '../components/search-box';
import { STATUSES } from './outcomes';

const NAMED = [
  ['client', 'Client'],
  ['tool', 'Tool'],
  ['controller', 'Controller'],
] as const;

const OUTCOME_CHOICES = [
  { value: 'any_error', label: 'Any error' },
  { value: 'any_refused', label: 'Any refusal' },
  ...Object.entries(STATUSES).map(([value, { label }]) => ({ value, label })),
];

interface Props {
  readonly filter: AuditFilter;
  readonly onChange: (changes: Partial<AuditFilter>) => void;
}

export function Filters({ filter, onChange }: Props): ReactNode {
  const names = useNames();
  return (
    <>
      <Group gap="xs">
        <SearchBox
          label="Search activity"
          placeholder="Search by name or address"
          value={filter.q ?? ''}
          onChange={(q) => onChange({ q })}
        />
        <SegmentedControl
          aria-label="Time range"
          flex="1 1 17rem"
          data={Object.keys(RANGES) as AuditFilter['range'][]}
          value={filter.range}
          onChange={(range) => onChange({ range })}
        />
        <Group gap="xs" w="100%">
          {NAMED.map(([facet, label]) => (
            <FilterSelect
              key={facet}
              label={label}
              all={`Any ${facet}`}
              options={names.data?.[facet].toSorted() ?? []}
              value={filter[facet]}
              onChange={(value) => onChange({ [facet]: value ?? '' })}
            />
          ))}
          <FilterSelect
            label="Outcome"
            all="Any outcome"
            options={OUTCOME_CHOICES}
            value={filter.outcome}
            onChange={(value) => onChange({ outcome: (value ?? '') as AuditFilter['outcome'] })}
          />
        </Group>
      </Group>
      <Failure error={names.error} />
    </>
  );
}
