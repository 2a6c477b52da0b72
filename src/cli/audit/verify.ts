import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { LogFiles } from '../../audit/files/log-files.js';
import { chainName, type Head, knownHeads } from '../../audit/search/chain-heads.js';
import { LogVerifier } from '../../audit/verify/log-verifier.js';
import type { VerifyReport } from '../../audit/verify/verify-report.js';
import { messageOf } from '../../common/errors.js';
import { printable } from '../../common/text/printable.js';
import { loadSettings } from '../../config/load-settings.js';
import { sqliteFileIn } from '../../store/private-files.js';
import type { OutputOptions } from '../options.js';
import { printJson, printLine } from '../print.js';
import { CommandError } from '../run-command.js';

const EXIT = { intact: 0, broken: 1, unreadable: 2, warnings: 3 } as const;

export async function verifyLogs(logs: readonly string[], { json }: OutputOptions): Promise<void> {
  const report = await (logs.length > 0 ? verifyNamed(logs) : verifyOwn()).catch((error) => {
    throw new CommandError(messageOf(error), EXIT.unreadable);
  });
  if (json) printJson(report);
  else describe(report);
  if (!report.ok) process.exitCode = EXIT.broken;
  else process.exitCode = report.warnings.length > 0 ? EXIT.warnings : EXIT.intact;
}

async function verifyOwn(): Promise<VerifyReport> {
  const { path, retentionDays } = loadSettings(process.env).audit;
  const files = new LogFiles(path);
  const heads = await headsOf(path);
  if (heads.length === 0 && files.all().length === 0) {
    throw new Error(`There is no audit log at ${path}. Name the files to verify.`);
  }
  return new LogVerifier({ partsExpire: retentionDays !== undefined }).verifyLog(files, heads);
}

/** Works on any machine: without usable settings or a store, only the end goes unchecked. */
async function verifyNamed(logs: readonly string[]): Promise<VerifyReport> {
  const last = logs.at(-1) ?? '';
  const heads = await headsOf(resolve(last)).catch((error: unknown) => {
    process.stderr.write(`The stored head is not used: ${printable(messageOf(error))}\n`);
    return [];
  });
  const verifier = new LogVerifier();
  const withItsParts = logs.length === 1 && existsSync(last);
  return withItsParts
    ? verifier.verifyLog(new LogFiles(last), heads)
    : verifier.verify(logs, heads);
}

async function headsOf(path: string): Promise<Head[]> {
  const settings = loadSettings(process.env);
  if (settings.databaseUrl === undefined && !existsSync(sqliteFileIn(settings.dataDir))) return [];
  const store = await (await import('../../store/store.js')).Store.open(settings);
  try {
    return await knownHeads(store, await chainName(store, settings.dataDir, path));
  } finally {
    await store.onApplicationShutdown();
  }
}

function describe(report: VerifyReport): void {
  if (report.break !== null)
    return printLine(`BROKEN at ${report.break.at}: ${report.break.reason}`);
  const empty = report.chained_records + report.unchained_records === 0;
  printLine(
    empty
      ? 'No entries found. An audit log has one JSON object per line, each ended by LF or CRLF.'
      : `OK: ${report.chained_records} chained entries in ${report.files} file(s).`,
  );
  if (report.unchained_records > 0) {
    printLine(`${report.unchained_records} older entries have no hash and cannot be checked.`);
  }
  if (report.head_hash !== null) printLine(`Head: ${report.head_hash}`);
  if (!report.end_checked)
    printLine('No head is stored for this log, so a cut-off end would not show.');
  for (const warning of report.warnings) printLine(`WARNING: ${warning}`);
}
