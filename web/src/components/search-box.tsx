import { TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';

const TYPING_PAUSE_MS = 300;

interface Props {
  /** Such as `Search changes`. */
  readonly label: string;
  readonly placeholder?: string;
  readonly value: string;
  /** Called with the trimmed text when the typing pauses, and on Enter. */
  readonly onChange: (value: string) => void;
}

export function SearchBox({ label, placeholder = label, value, onChange }: Props): ReactNode {
  const [typed, setTyped] = useState<string>();
  const report = useDebouncedCallback((text: string) => {
    onChange(text.trim());
    // A space at the end stays, since the next word may follow.
    if (text === text.trim()) setTyped(undefined);
  }, TYPING_PAUSE_MS);
  // Back changes the value too.
  const [seen, setSeen] = useState(value);
  if (seen !== value) {
    setSeen(value);
    if (typed?.trim() !== value) setTyped(undefined);
  }
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={placeholder}
      flex="2 1 14rem"
      maxLength={200}
      autoCapitalize="off"
      spellCheck={false}
      leftSection={<Search size={15} />}
      leftSectionPointerEvents="none"
      value={typed ?? value}
      onChange={({ currentTarget }) => {
        setTyped(currentTarget.value);
        report(currentTarget.value);
      }}
      onKeyDown={({ key }) => key === 'Enter' && report.flush()}
    />
  );
}
