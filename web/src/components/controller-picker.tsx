import type { ReactNode } from 'react';
import { useStatus } from '../api/status';
import { NamePicker } from './name-picker';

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
    <NamePicker
      aria-label="Controller"
      placeholder={all}
      clearable={all !== undefined}
      clearButtonProps={{ 'aria-label': all }}
      nothingFoundMessage="No controller has that name"
      data={names}
      value={value || null}
      onChange={onChange}
    />
  );
}
