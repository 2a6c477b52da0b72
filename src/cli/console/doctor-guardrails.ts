import type { INestApplicationContext } from '@nestjs/common';
import pLimit from 'p-limit';
import { messageOf } from '../../common/errors.js';
import type { Settings } from '../../config/settings.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import type { Finding } from './doctor-console.js';

const AT_ONCE = 4;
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

  const registry = app.get(ConsoleRegistry);
  // The cloud's check has named those that are offline.
  const names = registry.names().filter((name) => !registry.reported(name)?.isOffline);
  const checkSite = async (controller: string): Promise<Finding[]> => {
    const found: Finding[] = [];
    const add = (status: Finding['status'], detail: string): void => {
      found.push({ controller, check, status, detail });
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
    return found;
  };
  const limit = pLimit(AT_ONCE);
  const bySite = await Promise.all(names.map((name) => limit(checkSite, name)));
  return [...findings, ...bySite.flat()];
}
