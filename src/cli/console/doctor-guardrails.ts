import type { INestApplicationContext } from '@nestjs/common';
import { messageOf } from '../../common/errors.js';
import type { Settings } from '../../config/settings.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import type { Finding } from './doctor-console.js';

const check = 'guardrails';

/** A name that matches nothing is a fault of the file. A guardrail that is broken is one of the site. */
export async function checkGuardrails(
  app: INestApplicationContext,
  { changes, modules }: Settings,
): Promise<Finding[]> {
  if (changes.guardrailsFile === undefined) return [];
  if (!modules.includes('network')) {
    return [
      { check, status: 'warning', detail: 'They are not read, as the network module is off.' },
    ];
  }
  const { Guardrails } =
    await import('../../modules/network/reachability/guardrails/guardrails.js');
  const guardrails = app.get(Guardrails);
  const findings = guardrails
    .unknownControllers()
    .map((detail): Finding => ({ check, status: 'failed', detail }));

  for (const controller of app.get(ConsoleRegistry).names()) {
    const add = (status: Finding['status'], detail: string): void => {
      findings.push({ controller, check, status, detail });
    };
    try {
      for (const { name, state, problem, badNames } of await guardrails.readStates(controller)) {
        for (const badName of badNames) add('failed', `'${name}': ${badName}`);
        if (state === 'holds') add('ok', `'${name}' holds.`);
        else if (state === 'broken' || badNames.length === 0)
          add('warning', `'${name}' is ${state}. ${problem}`);
      }
    } catch (error) {
      add('failed', messageOf(error));
    }
  }
  return findings;
}
