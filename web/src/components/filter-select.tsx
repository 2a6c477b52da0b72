import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';

interface Props {
  /** What is filtered, such as `Client`. */
  readonly label: string;
  /** The choice that filters nothing. */
  readonly all: string;
  readonly options: readonly (string | { value: string; label: string })[];
  readonly value: string | null | undefined;
  readonly onChange: (value: string | null) => void;
}

export function FilterSelect({ label, all, options, value, onChange }: Props): ReactNode {
  // The address may name a choice that the list does not have, or not yet.
  const listed = options.some((each) => (typeof each === 'string' ? each : each.value) === value);
  return (
    <NativeSelect
      aria-label={label}
      flex="1 1 9.5rem"
      data={[{ value: '', label: all }, ...options, ...(value && !listed ? [value] : [])]}
      value={value ?? ''}
      onChange={(event) => onChange(event.currentTarget.value || null)}
    />
  );
}
