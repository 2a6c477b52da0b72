import type { INestApplicationContext } from '@nestjs/common';
import { partition } from 'es-toolkit/array';
import pLimit from 'p-limit';
import type { Caller, Grant } from '../../auth/caller.js';
import { reachesController } from '../../auth/grant-reach.js';
import { parseGrants } from '../../auth/grants.js';
import { ConsoleIdentities } from '../../changes/identity/console-identities.js';
import { type ConsoleIdentity, matchConsoles } from '../../changes/identity/console-identity.js';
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
  { cloudAccounts, changes, modules, defaultController }: Settings,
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
  findings.push(...(await checkTwins(app, registry)));
  findings.push(
    ...reachingNone(
      app,
      'approvals',
      parseGrants(changes.approvalRequired),
      (rule) => `The approval rule '${rule}'`,
    ),
  );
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
  return clients.flatMap(({ clientId, grants }) =>
    reachingNone(app, 'tokens', grants, (grant) => `The grant '${grant}' of ${clientId}`),
  );
}

function reachingNone(
  app: INestApplicationContext,
  heading: string,
  grants: readonly Grant[],
  nameOf: (text: string) => string,
): Finding[] {
  const fleet = app.get(Fleet);
  if (!fleet.isInUse || fleet.unlisted.length > 0) return [];
  const names = app.get(ConsoleRegistry).names();
  return grants
    .filter((grant) => grant.controller && !names.some((name) => reachesController(grant, name)))
    .map(({ text }) => ({
      check: heading,
      status: 'warning',
      detail: `${nameOf(text)} reaches no controller.`,
    }));
}

/** A local console is often in the cloud account too. Its own ids show that; its names do not. */
async function checkTwins(
  app: INestApplicationContext,
  registry: ConsoleRegistry,
): Promise<Finding[]> {
  const [inCloud, local] = partition(registry.names(), (name) => !!registry.reported(name));
  if (local.length === 0) return [];
  const identities = app.get(ConsoleIdentities);
  const limit = pLimit(AT_ONCE);
  const identify = (names: string[]): Promise<{ name: string; identity: ConsoleIdentity }[]> =>
    Promise.all(
      names.map((name) =>
        limit(async () => ({ name, identity: await identities.read(name, 'network') })),
      ),
    );
  const [near, far] = await Promise.all([
    identify(local),
    identify(inCloud.filter((name) => !registry.reported(name)?.isOffline)),
  ]);
  return near.flatMap((one) =>
    far
      .filter(({ identity }) => matchConsoles(one.identity, identity) === 'same')
      .map(({ name }) => ({
        check,
        status: 'warning',
        detail:
          `'${one.name}' and '${name}' are one site. A denial, approval rule or guardrail for one ` +
          'name does not hold for the other. Name both, or leave it out of UNIFI_CLOUD_CONSOLES.',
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
