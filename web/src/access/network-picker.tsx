import { Button, Group } from '@mantine/core';
import { without } from 'es-toolkit/array';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AccessMatrix } from '../api/access';
import { NamePicker } from '../components/name-picker';
import { useParam } from '../components/use-address';

/** The networks that the address asks the matrix to hold. */
export function useChosenNetworks(): [string[], (refs: readonly string[]) => void] {
  const [text, setText] = useParam('networks');
  return [text?.split(' ') ?? [], (refs) => setText(refs.join(' '))];
}

/** For a site with too many networks to draw. It stays when the matrix fails, as for a deleted one. */
export function NetworkPicker({ choices = [] }: Pick<AccessMatrix, 'choices'>): ReactNode {
  const [chosen, choose] = useChosenNetworks();
  const [typed, setTyped] = useState('');
  if (choices.length + chosen.length === 0) return null;
  const nameOf = (ref: string): string => choices.find((end) => end.ref === ref)?.name ?? ref;
  return (
    <Group gap="xs" px="md" pt="md">
      <NamePicker
        aria-label="Add a network"
        placeholder="Add a network"
        maw="20rem"
        nothingFoundMessage="No other network has that name"
        data={choices
          .filter(({ ref }) => !chosen.includes(ref))
          .map(({ ref, name }) => ({ value: ref, label: name }))}
        value={null}
        searchValue={typed}
        onSearchChange={setTyped}
        onChange={(ref) => {
          if (ref) choose([...chosen, ref]);
          setTyped('');
        }}
      />
      {chosen.map((ref) => (
        <Button
          key={ref}
          variant="default"
          size="xs"
          aria-label={`Remove ${nameOf(ref)}`}
          rightSection={<X size={13} />}
          onClick={() => choose(without(chosen, ref))}
        >
          <bdi>{nameOf(ref)}</bdi>
        </Button>
      ))}
    </Group>
  );
}
