import { flagOf, textOf } from '../../../../index.js';
import { revision } from '../../core/index.js';
import { mdnsStep } from '../../networks/vlans/mdns.js';
import type { Section } from './sections.js';
import type { Task, Wanted } from './tasks.js';

/** Sets `mdns_enabled` as saved. Most consoles keep that in one list for all networks. */
export function mdnsTasks(section: Section, wanted: readonly Wanted[]): Task[] {
  const differing = wanted.flatMap(({ saved, existing }) => {
    const enabled = flagOf(textOf(saved.mdns_enabled));
    return existing && enabled !== undefined && enabled !== !!existing.mdns_enabled
      ? [{ existing, enabled }]
      : [];
  });
  if (differing.length === 0) return [];
  const byName = differing.map(
    ({ existing, enabled }) => [textOf(existing.name), enabled] as const,
  );
  const plan: Task['plan'] = async (site) => {
    const step = await mdnsStep(
      site,
      new Map(differing.map(({ existing, enabled }) => [existing._id, enabled])),
    );
    const steps = step
      ? [step]
      : differing.map(({ existing, enabled }) =>
          revision(section.resource, existing, { mdns_enabled: enabled }),
        );
    return { steps, fields: { mdns_enabled: Object.fromEntries(byName) } };
  };
  return [{ action: 'update', section, name: 'mDNS', isLast: true, plan }];
}
