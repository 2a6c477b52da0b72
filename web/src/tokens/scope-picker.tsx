import { Checkbox, Group, Input, SegmentedControl, Stack, TextInput } from '@mantine/core';
import { type ReactNode, useRef } from 'react';
import { holdsRole, type Role } from '../../../src/auth/grants';
import { useStatus } from '../api/status';
import { Muted } from '../components/muted';
import { Breakable } from '../components/breakable';
import {
  type Level,
  levelOf,
  LEVELS,
  notesOn,
  type Places,
  placesOf,
  withLevel,
  withRole,
} from './scope-levels';
import css from './tokens.module.css';
import { useGrants } from './use-grants';

const ROLES = { admin: 'Manage tokens and read the audit log', approve: 'Decide on approvals' };

interface Props {
  readonly scope: string;
  readonly onChange: (scope: string) => void;
}

export function ScopePicker({ scope, onChange }: Props): ReactNode {
  const { modules } = useStatus();
  const { grants, reach, known } = useGrants(scope);
  // Going to None and back must not widen a module from one controller to all.
  const lastPlaces = useRef(new Map<string, Places>()).current;
  const choose = (module: string, level: Level): void => {
    const places = placesOf(grants, module, reach);
    if (places.length > 0) lastPlaces.set(module, places);
    onChange(withLevel(grants, module, level, reach, lastPlaces.get(module)));
  };
  return (
    <Stack gap="xs">
      <Input.Wrapper
        label="Modules"
        labelElement="div"
        description="Write leaves out destructive tools, such as deletes."
      />
      {modules.map(({ name }) => (
        <Group key={name} justify="space-between" className={css.module}>
          <code>{name}</code>
          <SegmentedControl
            aria-label={name}
            size="xs"
            w={230}
            data={[...LEVELS]}
            value={(known && levelOf(grants, name, reach)) || ''}
            disabled={!known}
            onChange={(level) => choose(name, level as Level)}
          />
          <p>
            <Muted>
              <Breakable text={known ? notesOn(grants, name, reach).join('; ') : ''} />
            </Muted>
          </p>
        </Group>
      ))}
      {(Object.entries(ROLES) as [Role, string][]).map(([role, label]) => (
        <Checkbox
          key={role}
          mt={4}
          label={label}
          disabled={!known}
          checked={holdsRole({ grants }, role)}
          onChange={(event) => onChange(withRole(grants, role, event.currentTarget.checked))}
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
