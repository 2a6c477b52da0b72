import { existsSync, writeFileSync } from 'node:fs';
import { messageOf } from '../../common/errors.js';
import type { Listing } from '../../tools/tool-request.js';
import { print, printJson, printLine } from '../print.js';
import { CommandError } from '../run-command.js';
import { argumentsOf, type CallOptions } from './call-arguments.js';
import { jsonOf, ServerClient } from './server-client.js';

export async function call(tool: string, options: CallOptions): Promise<void> {
  const { out } = options;
  if (out !== undefined && existsSync(out)) throw new CommandError(`${out} exists already.`, 2);
  const json = options.json ?? !process.stdout.isTTY;
  const server = ServerClient.from(options);
  const { tools } = await server.get<Listing>('/tools');
  const args = argumentsOf(options, tools.find(({ name }) => name === tool)?.inputSchema);

  const response = await server.post(`/tools/${encodeURIComponent(tool)}`, args);
  if (response.headers['x-simulated']) process.stderr.write('This data is simulated.\n');
  const type = response.headers['content-type'] ?? '';
  if (response.ok && out !== undefined) return save(out, response.body);
  if (type.startsWith('image/')) {
    throw new CommandError('The result is a picture. Add --out FILE to save it.', 2);
  }
  // A failure's envelope can say what was applied and what was rolled back.
  if (!response.ok && json && type.includes('json'))
    printJson(JSON.parse(response.body.toString()));
  print(jsonOf(response), { json });
}

function save(path: string, bytes: Buffer): void {
  try {
    writeFileSync(path, bytes, { flag: 'wx', mode: 0o600 });
  } catch (error) {
    throw new CommandError(`The call succeeded, but its result was not saved: ${messageOf(error)}`);
  }
  printLine(`Saved ${bytes.byteLength} bytes to ${path}`);
}
