import { Checkbox, Group, Input, SegmentedControl, Stack, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useStatus } from '../api/status';
import { grantsIn, type Level, levelOf, LEVELS, withLevel, withRole } from './scope-text';

const ROLES = { admin: 'Manage tokens and read the audit log', approve: 'Decide on approvals' };

interface Props {
  readonly scope: string;
  readonly onChange: (scope: string) => void;
}

export function ScopePicker({ scope, onChange }: Props): ReactNode {
  const { modules } = useStatus();
  return (
    <Stack gap="xs">
      <Input.Wrapper
        label="Modules"
        labelElement="div"
        description="Write leaves out destructive tools, such as deletes."
      />
      {modules.map(({ name }) => (
        <Group key={name} justify="space-between" gap="xs">
          <code>{name}</code>
          <SegmentedControl
            aria-label={name}
            size="xs"
            w={230}
            data={[...LEVELS]}
            value={levelOf(scope, name) ?? ''}
            onChange={(level) => onChange(withLevel(scope, name, level as Level))}
          />
        </Group>
      ))}
      {Object.entries(ROLES).map(([role, label]) => (
        <Checkbox
          key={role}
          mt={4}
          label={label}
          checked={grantsIn(scope).includes(role)}
          onChange={(event) => onChange(withRole(scope, role, event.currentTarget.checked))}
        />
      ))}
      <TextInput
        mt={4}
        label="Scope"
        description="Add single tools (network/block_client), controllers (protect@branch) or denials (!network/delete_*), separated by |."
        inputWrapperOrder={['label', 'input', 'description']}
        autoCapitalize="off"
        spellCheck={false}
        value={scope}
        onChange={(event) => onChange(event.currentTarget.value)}
      />
    </Stack>
  );
}
