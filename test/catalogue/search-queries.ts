import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

const SEED = 7;

/** Each query, followed by the tools that would do the job. */
const queriesIn = (file: string) =>
  readFileSync(new URL(file, import.meta.url), 'utf8')
    .split(/\r?\n/)
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => line.split(' | '))
    .map(([query, tools]): [string, ...string[]] => [query!, ...tools!.split(' ')]);

export const SEARCH_QUERIES = queriesIn('search-queries.txt');
export const SEARCH_REQUESTS = queriesIn('search-requests.txt');

/** Tune on one half only: the other tells how search does on words that it was not fitted to. */
export const halfOf = (query: string) =>
  createHash('sha256').update(`${SEED}:${query}`).digest()[0]! % 2 ? 'held-out' : 'tuning';
