import { Select } from '@mantine/core';
import type { ReactNode } from 'react';
import { useStatus } from '../api/status';

const MAX_OFFERED = 50;

interface Props {
  readonly value: string;
  /** Where none need be chosen, what that means. */
  readonly all?: string;
  readonly onChange: (controller: string | null) => void;
}

/** Finds a controller by any part of its name. It is left out where there is only one. */
export function ControllerPicker({ value, all, onChange }: Props): ReactNode {
  const { controllers } = useStatus();
  const names = value && !controllers.includes(value) ? [value, ...controllers] : controllers;
  if (names.length < 2) return null;
  return (
    <Select
      aria-label="Controller"
      placeholder={all}
      flex="1 1 9.5rem"
      searchable
      autoSelectOnBlur={false}
      allowDeselect={false}
      clearable={all !== undefined}
      clearButtonProps={{ 'aria-label': all }}
      selectFirstOptionOnChange
      // Its own scroll area would add a <style> element.
      withScrollArea={false}
      styles={{ dropdown: { maxHeight: 280, overflowY: 'auto' } }}
      nothingFoundMessage="No controller has that name"
      limit={MAX_OFFERED}
      data={names}
      value={value || null}
      onFocus={({ currentTarget }) => currentTarget.select()}
      onChange={onChange}
    />
  );
}
