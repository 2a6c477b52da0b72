import { writeFileSync } from 'node:fs';
import { renderUnicodeCompact } from 'uqr';
import type { Collectable } from '../../changes/collect/new-secret.js';
import { messageOf } from '../../common/errors.js';
import { printable } from '../../common/text/printable.js';
import { type ClientOptions, jsonOf, ServerClient } from '../client/server-client.js';
import { printJson, printLine } from '../print.js';
import { CommandError } from '../run-command.js';

export interface CollectOptions extends ClientOptions {
  readonly out?: string;
  readonly qr?: boolean;
}

interface Collected {
  readonly until: string;
  readonly items: readonly (Collectable & { readonly warning?: string })[];
}

/** White on black, whatever the terminal's own colours: a camera needs dark squares on light. */
const [COLOURS, RESET] = ['\u001b[97;40m', '\u001b[0m'];

export async function collect(id: string, options: CollectOptions): Promise<void> {
  const collected = await fetchSecrets(id, options);
  if (options.out !== undefined) return save(collected, options.out);
  if (options.json) return printJson(collected);
  for (const [index, { title, text, qr, warning }] of collected.items.entries()) {
    if (title !== collected.items[index - 1]?.title) printLine(`${title}:`);
    if (warning) printLine(warning);
    for (const line of text.split('\n')) printLine(line);
    if (qr && (options.qr ?? process.stdout.isTTY)) printQr(qr);
  }
  printLine(`It can be collected until ${collected.until}.`);
}

/** From the data folder as the local operator, unless a flag names a server or a token. */
async function fetchSecrets(id: string, options: CollectOptions): Promise<Collected> {
  if (options.url ?? options.host ?? options.port ?? options.authToken) {
    const path = `/changes/${encodeURIComponent(id)}/collect`;
    return jsonOf(await ServerClient.from(options).post(path, {}));
  }
  const { callAsOperator, withLocalApp } = await import('../local-app.js');
  const found = withLocalApp((app) => callAsOperator(app, 'collect_secrets', { change_id: id }));
  return (await found) as Collected;
}

function printQr(text: string): void {
  const lines = renderUnicodeCompact(text, { border: 4 }).split('\n');
  process.stdout.write(lines.map((line) => `${COLOURS}${line}${RESET}\n`).join(''));
}

function save({ items }: Collected, path: string): void {
  if (items.length > 1 && items.some(({ filename }) => filename)) {
    const problem = 'This change made several secrets, and a profile needs a file of its own.';
    throw new CommandError(`${problem} Use --json, or download each on the operator page.`, 2);
  }
  const lines = items.map(({ text }) => `${text.trimEnd()}\n`);
  try {
    writeFileSync(path, lines.join(''), { flag: 'wx', mode: 0o600 });
  } catch (error) {
    throw new CommandError(`Nothing was saved: ${messageOf(error)}`);
  }
  for (const { warning } of items) if (warning) process.stderr.write(`${printable(warning)}\n`);
  printLine(`Saved to ${path}`);
}
