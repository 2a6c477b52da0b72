import { Select, type SelectProps } from '@mantine/core';
import type { ReactNode } from 'react';

const MAX_OFFERED = 50;

/** Finds one of many things by any part of its name. */
export function NamePicker(props: SelectProps): ReactNode {
  return (
    <Select
      flex="1 1 9.5rem"
      searchable
      autoSelectOnBlur={false}
      allowDeselect={false}
      selectFirstOptionOnChange
      // Its own scroll area would add a <style> element.
      withScrollArea={false}
      styles={{ dropdown: { maxHeight: 280, overflowY: 'auto' } }}
      limit={MAX_OFFERED}
      onFocus={({ currentTarget }) => currentTarget.select()}
      {...props}
    />
  );
}
