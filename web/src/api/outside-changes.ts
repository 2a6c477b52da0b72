import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { pickBy } from 'es-toolkit/object';
import { readTool } from './request';

const PAGE_SIZE = 50;
/** Each call reads the site's whole configuration. */
export const OUTSIDE_REFRESH_MS = 120_000;

/** A change that was made in UniFi's own app, or by another program. */
export interface OutsideChange {
  readonly change_id: string;
  readonly time: string;
  /** Set if it is only known to have been made between this and `time`. */
  readonly earliest_at?: string;
  readonly admin?: string;
  readonly action: 'create' | 'update' | 'delete';
  readonly section: string;
  readonly name: string;
  readonly sentence: string;
  readonly details?: readonly string[];
  readonly undone_by?: string;
  readonly changes: readonly {
    readonly field: string;
    readonly before?: unknown;
    readonly after?: unknown;
    readonly secret?: true;
  }[];
}

export interface OutsidePage {
  readonly history: readonly OutsideChange[];
  readonly known_since: string;
  readonly noted_at: string;
  readonly next_cursor?: string | null;
  readonly note?: string;
}

export const isOutsideId = (id: string): boolean => id.startsWith('ext_');

export function useOutsideChanges(
  query: { controller: string; search: string; cursor?: string },
  enabled = true,
): UseQueryResult<OutsidePage> {
  const args = { ...pickBy(query, Boolean), made: 'elsewhere', limit: PAGE_SIZE };
  return useQuery<OutsidePage>({
    queryKey: ['outside-changes', query.controller, args],
    queryFn: ({ signal }) => readTool<OutsidePage>('list_config_history', args, signal),
    enabled,
    staleTime: 10_000,
    refetchInterval: OUTSIDE_REFRESH_MS,
    placeholderData: (last, asked) => (asked?.queryKey[1] === query.controller ? last : undefined),
  });
}
