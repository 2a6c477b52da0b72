import dayjs from 'dayjs';
import { type AuditFilter, queryOf } from '../api/audit';
import { request } from '../api/request';
import type { AuditPage } from '../api/types';
import { download } from '../download';

const LARGEST_PAGE = 1_000;

/** Saves every entry that matches as CSV. Pages become blobs, which a browser can keep on disk. */
export async function exportEntries(
  filter: AuditFilter,
  signal: AbortSignal,
  onProgress: (entries: number) => void,
): Promise<void> {
  const { toCsv } = await import('./entries-csv');
  // Fixed once, or the range would slide while the export runs.
  const query = { ...queryOf(filter), limit: LARGEST_PAGE };
  const parts: Blob[] = [];
  let cursor: string | undefined;
  do {
    const page = await request<AuditPage>('audit', { query: { ...query, cursor }, signal });
    parts.push(new Blob([toCsv(page.entries, cursor === undefined)]));
    onProgress((parts.length - 1) * LARGEST_PAGE + page.entries.length);
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined);

  download(`mcp-unifi-audit-${dayjs().format('YYYY-MM-DD')}.csv`, parts, 'text/csv');
}
