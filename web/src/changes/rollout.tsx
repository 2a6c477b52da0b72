import { Anchor, Group, Stack } from '@mantine/core';
import { groupBy, sortBy } from 'es-toolkit/array';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { STATE_LABELS } from '../../../src/changes/show/outcome';
import { type Change, type Part, useChange } from '../api/changes';
import { Loaded } from '../components/loaded';
import { Muted } from '../components/muted';
import { Pill, type Tone } from '../components/pill';
import { PlanSteps } from '../plan/plan-steps';
import css from './changes.module.css';
import { EndingPill } from './ending';
import { useFirst } from './use-first';

type Look = { readonly label: string; readonly tone: Tone };

const STATES: Readonly<Record<string, Look>> = {
  ...STATE_LABELS,
  pending: { label: 'Waits its turn', tone: 'neutral' },
  waiting: { label: 'Taking effect', tone: 'info' },
  not_started: { label: 'Not started', tone: 'neutral' },
  unchanged: { label: 'Nothing to change', tone: 'neutral' },
};
const URGENT_TONES: readonly Tone[] = ['info', 'warn', 'bad'];
const FIRST_PARTS = 20;

const lookOf = ({ state }: Part): Look => STATES[state] ?? { label: state, tone: 'warn' };

/** A bar of the parts' states, and the same in words. */
export function Progress({ parts }: { parts: readonly Part[] }): ReactNode {
  const groups = Object.values(groupBy(parts, ({ state }) => state)).flatMap(([first, ...rest]) =>
    first ? { ...lookOf(first), count: rest.length + 1 } : [],
  );
  return (
    <div>
      <div className={css.bar}>
        {groups.map(({ label, tone, count }) => (
          <span key={label} data-tone={tone} style={{ flex: count }} />
        ))}
      </div>
      <Muted>{groups.map(({ label, count }) => `${label}: ${count}`).join(' · ')}</Muted>
    </div>
  );
}

/** Each site or stage of a rollout. In a long one, those that fail or run come first. */
export function RolloutParts({ change }: { change: Change }): ReactNode {
  const parts = change.sites ?? change.stages ?? [];
  const ordered =
    parts.length > FIRST_PARTS
      ? sortBy(parts, [(part) => -URGENT_TONES.indexOf(lookOf(part).tone)])
      : parts;
  const [shown, more] = useFirst(ordered, FIRST_PARTS);
  if (parts.length === 0) return null;
  const title = change.sites ? 'Sites' : 'Stages';
  return (
    <Stack gap="xs" fz="sm">
      <Group justify="space-between">
        <h3>{title}</h3>
        {more}
      </Group>
      <Progress parts={parts} />
      <ul className={css.rows} aria-label={title} data-framed>
        {shown.map((part, place) => (
          <li key={part.controller ?? place}>
            <div>
              <PartName part={part} rollout={change.change_id} />
              {(part.error ?? part.ending_error) && <p>{part.error ?? part.ending_error}</p>}
            </div>
            <Group gap="xs">
              <EndingPill change={part} />
              <Pill tone={lookOf(part).tone}>{lookOf(part).label}</Pill>
            </Group>
          </li>
        ))}
      </ul>
    </Stack>
  );
}

/** It opens the part's own change or, for a site that has none yet, its plan. */
function PartName({ part, rollout }: { part: Part; rollout: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { change_id, controller, name = controller } = part;
  if (change_id) {
    return (
      <Anchor component={Link} href={`/changes/${change_id}`} inherit>
        {name}
      </Anchor>
    );
  }
  if (!controller) return name;
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{name}</summary>
      {isOpen && <SitePlan rollout={rollout} controller={controller} />}
    </details>
  );
}

function SitePlan({ rollout, controller }: { rollout: string; controller: string }): ReactNode {
  return (
    <Loaded query={useChange(rollout, controller)}>{(plan) => <PlanSteps plan={plan} />}</Loaded>
  );
}
