import { Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { BriefExplanation } from '../../../src/rest/brief-explanation';
import { useStatus } from '../api/status';
import { Muted } from '../components/muted';
import { Pill, type Tone } from '../components/pill';
import { countOf } from '../format';
import { Breakable } from '../components/breakable';
import css from './tokens.module.css';

/** The riskiest first. */
const EFFECTS = [
  ['destructive', 'bad'],
  ['write', 'warn'],
  ['read', 'good'],
] as const;

export function ToolList({
  tools,
  shared_tools,
}: Pick<BriefExplanation, 'tools' | 'shared_tools'>): ReactNode {
  const everywhere = useStatus().controllers.length;
  return (
    <Stack gap="sm">
      <h3 aria-live="polite">Allows {countOf(tools.length + shared_tools.length, 'tool')}</h3>
      {EFFECTS.map(([effect, tone]) => (
        <ToolGroup
          key={effect}
          tone={tone}
          kind={effect}
          tools={tools
            .filter((tool) => tool.effect === effect)
            .map(({ name, controllers, controller_count: count }) => ({
              name,
              places: count < everywhere ? placesOf(controllers, count) : undefined,
            }))}
        />
      ))}
      {/* Under "destructive", `undo_change` would make every scope that writes look as if it deletes. */}
      <ToolGroup tone="neutral" kind="shared, within this scope" tools={shared_tools} />
    </Stack>
  );
}

interface GroupProps {
  readonly tone: Tone;
  readonly kind: string;
  readonly tools: readonly { name: string; places?: string }[];
}

function ToolGroup({ tone, kind, tools }: GroupProps): ReactNode {
  if (tools.length === 0) return null;
  return (
    <div>
      <Pill tone={tone}>
        {tools.length} {kind}
      </Pill>
      <Group gap={4} mt={6}>
        {tools.map(({ name, places }) => (
          <code key={name} className={css.tool}>
            <Breakable text={name} />
            {places && <Muted> {places}</Muted>}
          </code>
        ))}
      </Group>
    </div>
  );
}

function placesOf(controllers: readonly string[], count: number): string {
  return count > controllers.length
    ? `on ${countOf(count, 'controller')}`
    : `@${controllers.join(', ')}`;
}
