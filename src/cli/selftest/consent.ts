import { createInterface } from 'node:readline';
import { printable } from '../../common/text/printable.js';
import type { ControllerInfo } from '../../unifi/console.js';
import { SCRATCH_KINDS } from './scratch-kinds.js';
import type { UnusedValues } from './unused.js';

/** Stdout carries only results, which scripts parse. */
export function tell(...lines: string[]): void {
  process.stderr.write(`${lines.map(printable).join('\n')}\n`);
}

export function describeWrites(
  { name, host, site, viaCloud }: ControllerInfo,
  { vlan, prefix }: UnusedValues,
  leftovers: readonly string[],
): string[] {
  return [
    '',
    `On '${name}' (site ${site} ${viaCloud ? 'through the cloud' : `at ${host}`}), the self-test will create, edit and remove one of each:`,
    `  ${SCRATCH_KINDS.map(({ noun }) => noun).join(', ')}.`,
    `They are named selftest-…, are disabled where they can be, and use VLAN ${vlan} and ${prefix}.0/24,`,
    'which the site does not use. No other record is changed. The console may still send its',
    'configuration to your devices again, which can interrupt Wi-Fi briefly.',
    ...leftovers.map((record) => `It will first remove the ${record}, which an earlier run left.`),
  ];
}

/** Anything but a yes is a no, Ctrl-C and the end of input included. */
export function askToGoOn(stop: AbortSignal): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, signal: stop });
  return new Promise((resolve) => {
    terminal.once('close', () => resolve(false));
    terminal.question('Go on? [y/N] ', (answer) => {
      resolve(/^y(es)?$/i.test(answer.trim()));
      terminal.close();
    });
  });
}
