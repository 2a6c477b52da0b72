import { randomBytes } from 'node:crypto';
import pg from 'pg';

const serverUrl = process.env.TEST_DATABASE_URL;

/** For `describe.skipIf(noPostgres)`. */
export const noPostgres = !serverUrl;

/** A suite's title, which says why it is skipped if it is. */
export const POSTGRES = noPostgres ? 'PostgreSQL (skipped: set TEST_DATABASE_URL)' : 'PostgreSQL';

export interface TestDatabase {
  /** For MCP_UNIFI_DATABASE_URL. */
  readonly url: string;
  /** Cuts every connection and refuses new ones, as a server that is down does. */
  goAway(): Promise<void>;
  comeBack(): Promise<void>;
  drop(): Promise<void>;
}

/** A new, empty database on the server that TEST_DATABASE_URL names. */
export async function createDatabase(): Promise<TestDatabase> {
  const name = `mcp_unifi_test_${randomBytes(6).toString('hex')}`;
  const url = new URL(serverUrl!);
  url.pathname = `/${name}`;
  await administer(`create database ${name}`);
  return {
    url: url.href,
    goAway: () =>
      administer(
        `alter database ${name} allow_connections false`,
        `select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '${name}'`,
      ),
    comeBack: () => administer(`alter database ${name} allow_connections true`),
    drop: () => administer(`drop database ${name} with (force)`),
  };
}

async function administer(...statements: string[]): Promise<void> {
  const client = new pg.Client(serverUrl);
  await client.connect();
  try {
    for (const statement of statements) await client.query(statement);
  } finally {
    await client.end();
  }
}
