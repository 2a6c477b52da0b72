/** A place is `FILE:LINE`. Each list holds at most its first 1,000 items. */
export interface VerifyReport {
  /** No break. There may still be warnings. */
  ok: boolean;
  break: { at: string; reason: string } | null;
  warnings: string[];
  /** Where a chain begins, and its `chain_start`. */
  segments: { at: string; start: string }[];
  damaged_lines: string[];
  /** Segments before which entries could be missing without a trace. */
  unvouched_segment_starts: string[];
  head_hash: string | null;
  files: number;
  chained_records: number;
  unchained_records: number;
  damaged_line_count: number;
  /** The log was also held against the head kept in the store, so a cut-off end would show. */
  end_checked: boolean;
}
