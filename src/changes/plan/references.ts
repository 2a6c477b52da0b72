import { partition } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import { ToolError } from '../../common/errors.js';
import type { Impact, Reference } from '../change.js';
import type { Consequences } from './consequences.js';

/** False if the caller is denied this read tool. */
export type MayRead = (tool: string) => boolean;

const MAX_NAMED = 10;

/** Refuses a delete. It names the records in the way, less those that the caller may not list. */
export class InUseError extends ToolError {
  constructor(
    /** Such as "network 'IoT'". */
    private readonly record: string,
    private readonly users: readonly (Reference & { readonly noun: string })[],
    mayRead: MayRead = () => true,
  ) {
    const [shown, denied] = byRight(users, mayRead);
    const names = shown.slice(0, MAX_NAMED).map(({ noun, name }) => `${noun} '${name}'`);
    const rest = [
      ...(shown.length > MAX_NAMED ? [`${shown.length - MAX_NAMED} more`] : []),
      ...(denied.length > 0 ? [describeDenied(denied)] : []),
    ];
    const list = [names.join(', '), ...rest].filter(Boolean).join(' and ');
    super('conflict', `The ${record} is in use by ${list}. Change or delete those first.`, {
      references: shown.map(({ type, name, id }) => ({ type, name, id })),
    });
  }

  forCaller(mayRead: MayRead): InUseError {
    return new InUseError(this.record, this.users, mayRead);
  }
}

/** An impact that only counts the records that the caller may not list. */
export function withoutDenied(impact: Impact, mayRead: MayRead): Impact {
  const [shown, denied] = byRight(impact.references ?? [], mayRead);
  const notice = denied.length > 0 ? [`This affects ${describeDenied(denied)}.`] : [];
  const { cutsOffServer, cutOffListTool: listTool } = impact;
  const isNamed = listTool === undefined || mayRead(listTool);
  return {
    ...impact,
    drawnFrom: [...(impact.drawnFrom ?? []), ...(isNamed && listTool ? [listTool] : [])],
    cutsOffServer: isNamed
      ? cutsOffServer
      : `This may cut this server off from the console, through ${describeDenied([{ listTool }])}.`,
    references: shown,
    warnings: [...(impact.warnings ?? []), ...notice],
  };
}

/** Consequences as they are shown. They were planned with the requester's rights, not the reader's. */
export function forReader(impact: Consequences, mayRead: MayRead = () => true): Consequences {
  const [shown, denied] = byRight(impact.references, mayRead);
  const notice = denied.length > 0 ? [`This affects ${describeDenied(denied, 'you')}.`] : [];
  const references = shown.map((reference) => omit(reference, ['listTool']));
  return { ...omit(impact, ['drawn_from']), references, warnings: [...impact.warnings, ...notice] };
}

function byRight<T extends Reference>(references: readonly T[], mayRead: MayRead): [T[], T[]] {
  return partition(references, ({ listTool }) => listTool === undefined || mayRead(listTool));
}

function describeDenied(
  references: readonly Pick<Reference, 'listTool'>[],
  who = 'the requester',
): string {
  const tools = [...new Set(references.map(({ listTool }) => listTool))].join(', ');
  const records = references.length === 1 ? '1 record' : `${references.length} records`;
  return `${records} that ${who} may not list (${tools})`;
}
