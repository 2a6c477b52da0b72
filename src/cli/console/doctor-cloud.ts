import type { INestApplicationContext } from '@nestjs/common';
import { partition } from 'es-toolkit/array';
import pLimit from 'p-limit';
import type { Caller } from '../../auth/caller.js';
import { reachesController } from '../../auth/grant-reach.js';
import type { CloudSettings, Settings } from '../../config/settings.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import { controllersOf, type FleetConsole } from '../../unifi/fleet/fleet-console.js';
import { Fleet } from '../../unifi/fleet/fleet.js';
import type { Finding } from './doctor-console.js';

const AT_ONCE = 32;
const check = 'cloud';

interface Answer {
  readonly controller: string;
  readonly isTried: boolean;
  readonly error?: string;
}

/** A customer's console that is down is a warning. Only a fault of the settings fails. */
export async function checkCloud(
  app: INestApplicationContext,
  { cloudAccounts, modules, defaultController }: Settings,
): Promise<Finding[]> {
  const [fleet, registry] = [app.get(Fleet), app.get(ConsoleRegistry)];
  if (!fleet.isInUse) return [];
  await fleet.refresh();
  const accounts = cloudAccounts.map((account) => checkAccount(account, fleet, registry));
  const findings = (await Promise.all(accounts)).flat();
  if (defaultController && fleet.failures.size === 0 && !registry.settingsOf(defaultController)) {
    const detail = `MCP_UNIFI_DEFAULT_CONTROLLER names no controller: '${defaultController}'.`;
    findings.push({ check, status: 'failed', detail });
  }
  if (modules.includes('access')) {
    const detail = 'Access is switched on, and does not work through the cloud.';
    findings.push({ check, status: 'warning', detail });
  }
  return findings;
}

/** With a cloud account a server starts although a grant names no controller, so this says so. */
export function checkCloudGrants(
  app: INestApplicationContext,
  clients: readonly Caller[],
): Finding[] {
  const fleet = app.get(Fleet);
  if (!fleet.isInUse || fleet.unlisted.length > 0) return [];
  const names = app.get(ConsoleRegistry).names();
  return clients.flatMap(({ clientId, grants }) =>
    grants
      .filter((grant) => grant.controller && !names.some((name) => reachesController(grant, name)))
      .map(({ text }): Finding => ({
        check: 'tokens',
        status: 'warning',
        detail: `The grant '${text}' of ${clientId} reaches no controller.`,
      })),
  );
}

async function checkAccount(
  account: CloudSettings,
  fleet: Fleet,
  registry: ConsoleRegistry,
): Promise<Finding[]> {
  const about = (status: Finding['status'], detail: string): Finding => ({
    check,
    status,
    detail: `Account '${account.name}' at ${account.url}: ${detail}`,
  });
  const failure = fleet.failures.get(account);
  if (failure !== undefined) return [about('failed', failure)];

  const consoles = [...fleet.consoles.values()].filter((each) => each.account === account);
  const sites = consoles.flatMap(controllersOf).length;
  const strays = fleet.strayEntries(account).map((entry) => {
    const advice = 'Give the name that it had when first seen, or its id.';
    return about('failed', `its list names no console '${entry}'. ${advice}`);
  });
  if (consoles.length === 0 && strays.length === 0)
    return [about('failed', 'the key is accepted, and reaches no console of its own.')];
  return [
    about('ok', `the key is accepted. Consoles: ${consoles.length}. Sites: ${sites}.`),
    ...strays,
    ...(await checkConnector(consoles, registry)),
  ];
}

/** Reads once from each console, since listing them shows nothing about the connector. */
async function checkConnector(
  consoles: readonly FleetConsole[],
  registry: ConsoleRegistry,
): Promise<Finding[]> {
  const limit = pLimit(AT_ONCE);
  const ask = async (known: FleetConsole): Promise<Answer> => {
    const [controller = ''] = controllersOf(known);
    const reported = registry.reported(controller);
    const isTried = !reported?.isOffline;
    const { error } = isTried ? await registry.describe(controller) : (reported ?? {});
    return { controller: known.name, isTried, error };
  };
  const answers = await Promise.all(consoles.map((known) => limit(ask, known)));
  const [working, failing] = partition(answers, ({ error }) => error === undefined);
  const tried = answers.filter(({ isTried }) => isTried).length;
  const summary: Finding = {
    check: 'connector',
    status: working.length > 0 ? 'ok' : tried > 0 ? 'failed' : 'warning',
    detail: `Network answers on ${working.length} of ${answers.length} consoles.`,
  };
  return [
    summary,
    ...failing.map(({ controller, error = '' }): Finding => ({
      controller,
      check: 'connector',
      status: 'warning',
      detail: error,
    })),
  ];
}
