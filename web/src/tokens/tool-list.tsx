import { Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { BriefExplanation } from '../../../src/rest/brief-explanation';
import { useStatus } from '../api/status';
import { Muted } from '../components/muted';
import { Pill } from '../components/pill';
import { countOf } from '../format';
import { Breakable } from './breakable';
import css from './tokens.module.css';

/** The riskiest first. */
const EFFECTS = [
  ['destructive', 'bad'],
  ['write', 'warn'],
  ['read', 'good'],
] as const;

export function ToolList({
  tools: own,
  shared_tools,
}: Pick<BriefExplanation, 'tools' | 'shared_tools'>): ReactNode {
  const everywhere = useStatus().controllers.length;
  const tools = [
    ...own,
    ...shared_tools.map((tool) => ({ ...tool, controllers: [], controller_count: everywhere })),
  ];
  return (
    <Stack gap="sm">
      <h3 aria-live="polite">Allows {countOf(tools.length, 'tool')}</h3>
      {EFFECTS.map(([effect, tone]) => {
        const group = tools.filter((tool) => tool.effect === effect);
        return (
          group.length > 0 && (
            <div key={effect}>
              <Pill tone={tone}>
                {group.length} {effect}
              </Pill>
              <Group gap={4} mt={6}>
                {group.map(({ name, controllers, controller_count }) => (
                  <code key={name} className={css.tool}>
                    <Breakable text={name} />
                    {controller_count < everywhere && (
                      <Muted> {placesOf(controllers, controller_count)}</Muted>
                    )}
                  </code>
                ))}
              </Group>
            </div>
          )
        );
      })}
    </Stack>
  );
}

function placesOf(controllers: readonly string[], count: number): string {
  return count > controllers.length
    ? `on ${countOf(count, 'controller')}`
    : `@${controllers.join(', ')}`;
}
