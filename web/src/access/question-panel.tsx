import { Button, Group, NativeSelect, Stack, TextInput } from '@mantine/core';
import { useQueryClient } from '@tanstack/react-query';
import { unionBy } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/object';
import { type ChangeEvent, type ReactNode, type SubmitEvent, useId, useState } from 'react';
import { useAccessMatrix } from '../api/access';
import { Panel } from '../components/panel';
import { useFilters } from '../components/use-address';
import { Answer } from './answer';
import { useChosenNetworks } from './network-picker';

const FIELDS = { from: '', to: '', port: '', protocol: 'all', at: '' };
const PROTOCOLS = [
  { value: 'all', label: 'Any' },
  { value: 'tcp', label: 'TCP' },
  { value: 'udp', label: 'UDP' },
  { value: 'icmp', label: 'ICMP (ping)' },
];

export function QuestionPanel({ controller }: { controller: string }): ReactNode {
  const [question, ask] = useFilters(FIELDS);
  const [draft, setDraft] = useState<typeof FIELDS>();
  const typed = draft ?? question;
  const client = useQueryClient();
  const ends = useId();
  const { data: matrix } = useAccessMatrix(controller, useChosenNetworks()[0]);
  const names = unionBy(matrix?.ends ?? [], matrix?.choices ?? [], ({ ref }) => ref);
  const submit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const asked = mapValues(typed, (text) => text.trim());
    // The same question again is a wish for a new answer.
    void client.invalidateQueries({
      queryKey: ['access', controller, 'check_access', { controller, ...asked }],
    });
    ask(asked);
    setDraft(undefined);
  };
  const field = (name: keyof typeof FIELDS): object => ({
    value: typed[name],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      setDraft({ ...typed, [name]: target.value }),
    autoComplete: 'off',
    autoCapitalize: 'off',
  });
  const end = { required: true, list: ends, maxLength: 256, flex: '3 1 11rem' };
  return (
    <Panel title="Can A reach B?">
      <Stack p="md">
        <form onSubmit={submit}>
          <Group gap="xs" align="flex-end">
            <TextInput
              label="From"
              placeholder="Client, network or IP"
              {...end}
              {...field('from')}
            />
            <TextInput label="To" placeholder="Such as internet" {...end} {...field('to')} />
            <TextInput label="Port" placeholder="All" flex="1 1 5rem" {...field('port')} />
            <NativeSelect
              label="Protocol"
              data={PROTOCOLS}
              flex="1 1 7rem"
              {...field('protocol')}
            />
            <TextInput
              label="When"
              placeholder="Now, or sat 22:30"
              flex="2 1 9rem"
              {...field('at')}
            />
            <Button type="submit">Check</Button>
          </Group>
          <datalist id={ends}>
            {names.map(({ ref, name }) => (
              <option key={ref} value={name} />
            ))}
          </datalist>
        </form>
        <div aria-live="polite">
          {question.from && question.to && <Answer controller={controller} question={question} />}
        </div>
      </Stack>
    </Panel>
  );
}
