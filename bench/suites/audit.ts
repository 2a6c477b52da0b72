import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { Child, type Env, MAIN } from '../child.js';
import { startConsole } from '../console.js';
import { ourEnv, startOurs } from '../contenders.js';
import { CONCURRENCY, timed } from '../measure.js';
import { printTable } from '../report.js';

/**
 * The size of the log and its index, and the commands that read them, on logs that real calls wrote.
 * With BENCH_DATABASE_URL, for a user who may create databases, also the size on PostgreSQL.
 */
export async function audit(): Promise<void> {
  await using unifi = await startConsole({ clients: 200 });
  const rows = [];
  const sizes = [];
  const postgres = process.env.BENCH_DATABASE_URL;
  const unused = ourEnv(unifi);
  await new Child([MAIN, 'audit', 'search'], unused).output();
  const emptyStore = statSync(join(unused.MCP_UNIFI_DATA_DIR!, 'store.db')).size;
  // The largest still fits one file.
  for (const entries of [1000, 10_000, 100_000]) {
    const env = ourEnv(unifi);
    {
      await using session = await startOurs('stdio', env);
      let left = entries;
      const worker = async (): Promise<void> => {
        while (left-- > 0) await session.call('list_clients', { limit: 1 + (left % 50) });
      };
      await Promise.all(Array.from({ length: CONCURRENCY }, worker));
    }
    const log = join(env.MCP_UNIFI_DATA_DIR!, 'audit.jsonl');
    const time = (...args: string[]): Promise<number> =>
      timed(() => new Child([MAIN, ...args], env).output());
    // A search first brings the index up to date.
    await time('audit', 'search');
    const store = join(env.MCP_UNIFI_DATA_DIR!, 'store.db');
    sizes.push({
      Entries: entries,
      Log: statSync(log).size / entries,
      'Index, SQLite': (statSync(store).size - emptyStore) / entries,
      'Index, PostgreSQL': postgres ? (await sizeOnPostgres(postgres, env)) / entries : '',
    });
    rows.push({
      Entries: entries,
      '`audit search`, no match': await time('audit', 'search', '--search', 'no such record'),
      '`audit verify`': await time('audit', 'verify'),
      '`replay`': await time('replay', log),
    });
  }
  printTable('The audit log, in bytes an entry', sizes);
  printTable('The audit log, in ms', rows);
}

/** Indexes the log of `env` in a new database, and gives the size of the audit tables in it. */
async function sizeOnPostgres(serverUrl: string, env: Env): Promise<number> {
  const name = `mcp_unifi_bench_${process.pid}`;
  const url = new URL(`/${name}${new URL(serverUrl).search}`, serverUrl).href;
  await query(serverUrl, `create database ${name}`);
  try {
    const shared = {
      MCP_UNIFI_DATABASE_URL: url,
      MCP_UNIFI_SECRET_KEY: randomBytes(32).toString('hex'),
    };
    await new Child([MAIN, 'audit', 'search'], { ...env, ...shared }).output();
    const sizes = `pg_total_relation_size('audit_entries') + pg_total_relation_size('audit_counts')`;
    return Number((await query(url, `select ${sizes} as bytes`))[0].bytes);
  } finally {
    await query(serverUrl, `drop database ${name} with (force)`);
  }
}

async function query(url: string, text: string): Promise<any[]> {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}
