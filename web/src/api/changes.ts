import {
  keepPreviousData,
  type QueryFunctionContext,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import { pickBy } from 'es-toolkit/object';
import type { ChangeNames, ChangePage } from '../../../src/changes/journal/change-browser';
import { callTool, readTool, request } from './request';
import type { ChangeDetail, ChangeRow, PlanView } from './types';

const REFRESH_MS = 5_000;
/** While a rollout runs. */
const QUICK_REFRESH_MS = 1_500;

/** A site or stage of a rollout. */
export interface Part extends Pick<ChangeRow, 'error' | 'undo_at' | 'ending' | 'ending_error'> {
  readonly controller?: string;
  readonly name?: string;
  readonly state: string;
  readonly change_id?: string;
}

interface Parts {
  readonly sites?: readonly Part[];
  readonly stages?: readonly Part[];
}

export type Change = Omit<ChangeDetail, 'sites'> & Parts & { readonly rollout_id?: string };

/** A change that runs, has yet to end or has a secret to collect. */
export type OpenChange = ChangeRow & Parts & Pick<ChangeDetail, 'collect'>;

export interface Preview extends PlanView {
  readonly summary: string;
  readonly needs_approval?: boolean;
  readonly preview_id: string;
}

/** The change that an action has made or asked for, or a token with which to confirm it. */
export type ActionReply =
  | { readonly change_id: string; readonly kept_change_id?: string }
  | (Preview & { readonly token: string });

export function useChanges(
  query: Readonly<Record<string, string | undefined>>,
): UseQueryResult<ChangePage<ChangeRow>> {
  return useQuery({
    queryKey: ['changes', query],
    queryFn: browse<ChangePage<ChangeRow>>('changes', query),
    refetchInterval: REFRESH_MS,
    placeholderData: keepPreviousData,
  });
}

export function useOpenChanges(): UseQueryResult<ChangePage<OpenChange>> {
  return useQuery({
    queryKey: ['open-changes'],
    queryFn: browse<ChangePage<OpenChange>>('changes', { list: 'open' }),
    refetchInterval: ({ state }) => refreshFor(state.data?.rows ?? []),
  });
}

export function useChangeNames(): UseQueryResult<ChangeNames> {
  return useQuery({
    queryKey: ['change-names'],
    queryFn: browse<ChangeNames>('changes', { list: 'names' }),
  });
}

/** Of a rollout, `controller` picks one site's plan. */
export function useChange(id: string, controller?: string): UseQueryResult<Change> {
  return useQuery({
    queryKey: ['change', id, controller],
    queryFn: browse<Change>(`changes/${encodeURIComponent(id)}`, { controller }),
    refetchInterval: ({ state }) => refreshFor(state.data ? [state.data] : []),
  });
}

/** Asked for once: a plan must not change under the eyes of the one who is about to accept it. */
export function useUndoPreview(id: string): UseQueryResult<Preview> {
  return useQuery({
    queryKey: ['undo-preview', id],
    queryFn: () => readTool<Preview>('undo_change', { change_id: id, dry_run: true }),
    staleTime: 'static',
    gcTime: 0,
  });
}

/** The server refuses it unless it still comes out as that preview showed it. */
export function undo(id: string, previewId: string | undefined): Promise<ActionReply> {
  return callTool('undo_change', { change_id: id, preview_id: previewId });
}

/** Without `until`, the change no longer ends. */
export function keep(id: string, until?: string): Promise<ActionReply> {
  return callTool('keep_change', { change_id: id, undo_at: until });
}

/** Also stops a rollout. */
export function withdraw(id: string): Promise<unknown> {
  return callTool('withdraw_change', { change_id: id });
}

export function confirm(token: string): Promise<ActionReply> {
  return callTool('confirm_destructive_action', { token });
}

function refreshFor(changes: readonly Pick<ChangeRow, 'status'>[]): number {
  return changes.some(({ status }) => status === 'applying') ? QUICK_REFRESH_MS : REFRESH_MS;
}

/** A refresh names the reply that it has, so the server audits it only if there is news. */
function browse<Reply>(
  path: string,
  query: Readonly<Record<string, string | undefined>>,
): (context: QueryFunctionContext) => Promise<Reply> {
  return async ({ client, queryKey, signal }) => {
    const last = client.getQueryData<Reply & { tag: string }>(queryKey);
    const reply = await request<Reply & { unchanged?: true }>(path, {
      query: { ...pickBy(query, Boolean), seen: last?.tag },
      signal,
    });
    return reply.unchanged && last ? last : reply;
  };
}
