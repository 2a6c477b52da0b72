import { StartupError } from '../common/errors.js';
import { didYouMean } from '../common/text/suggest.js';
import { describesCloud, readCloudAccounts } from './cloud-account.js';
import { describesConsole, readController, variableOf } from './controller.js';
import { readControllersFile } from './controllers-file.js';
import type { Environment } from './environment.js';
import type { ControllerSettings, Settings } from './settings.js';
import type { Source } from './table.js';
import type { Variables } from './variables.js';

export function loadControllers(
  variables: Variables,
  environment: Environment,
  cwd: string,
): Pick<
  Settings,
  | 'simulated'
  | 'controllers'
  | 'cloudAccounts'
  | 'defaultController'
  | 'defaultIsChosen'
  | 'warnings'
> {
  const { MCP_UNIFI_CONTROLLERS_FILE: file, STUB_MODE: stubMode } = variables;
  const source: Source = { cwd, text: (key) => environment[variableOf(key)], label: variableOf };
  const hasCloudKey = describesCloud(source, ['cloud_api_key', 'cloud_api_key_file']);
  const configured = file !== undefined || describesConsole(source) || hasCloudKey;
  if (stubMode === false && !configured) {
    throw new StartupError(
      'STUB_MODE is false, but no console is configured. ' +
        'Set UNIFI_HOST and UNIFI_API_KEY, UNIFI_CLOUD_API_KEY or MCP_UNIFI_CONTROLLERS_FILE.',
    );
  }

  const simulated = stubMode ?? !configured;
  const warnings: string[] = [];
  const inFile = file === undefined ? undefined : readControllersFile(file, cwd, warnings);
  const accounts = readCloudAccounts(source, inFile?.accounts ?? []);
  const cloudAccounts = simulated ? [] : accounts;
  const entries = [...(inFile?.controllers ?? [])];
  const needsOne = entries.length + cloudAccounts.length === 0;
  if (needsOne || (!inFile && describesConsole(source))) entries.push({ name: 'default', source });
  const controllers = entries.map((entry) => readController(entry, simulated, warnings));

  if (simulated) {
    warnings.push(
      configured
        ? 'STUB_MODE is true, so the simulator answers and no console is contacted. Set STUB_MODE=false to use yours.'
        : 'No console is configured, so the simulator answers. Set UNIFI_HOST and UNIFI_API_KEY to use yours.',
    );
  }
  for (const { name, verifySsl } of simulated ? [] : controllers) {
    if (verifySsl !== false) continue;
    warnings.push(
      `Certificate checks are off for controller '${name}', so its credentials can be intercepted. ` +
        'Remove UNIFI_VERIFY_SSL=false (verify_ssl in a file) to pin the certificate on first use.',
    );
  }

  const chosen = variables.MCP_UNIFI_DEFAULT_CONTROLLER;
  const defaultController =
    cloudAccounts.length > 0
      ? chooseAmongCloud(controllers, chosen)
      : chooseDefault(controllers, chosen);
  if (chosen !== undefined && chosen !== 'default' && defaultController === 'default') {
    warnings.push(
      "MCP_UNIFI_DEFAULT_CONTROLLER has no effect, since a controller is named 'default'. Rename that one.",
    );
  }
  const defaultIsChosen = chosen !== undefined || defaultController === 'default';
  return { simulated, controllers, cloudAccounts, defaultController, defaultIsChosen, warnings };
}

/** The cloud's controllers are not known yet, so a name that is not local is taken for one of them. */
function chooseAmongCloud(
  controllers: readonly ControllerSettings[],
  chosen: string | undefined,
): string | undefined {
  const isLocal = (typed: string): boolean =>
    controllers.some(({ name }) => name === typed || typed.startsWith(`${name}/`));
  if (chosen !== undefined && isLocal(chosen)) return chooseDefault(controllers, chosen);
  if (isLocal('default')) return chooseDefault(controllers, undefined);
  return chosen && (chosen.includes('/') ? chosen : `${chosen}/default`).toLowerCase();
}

function chooseDefault(
  controllers: readonly ControllerSettings[],
  chosen: string | undefined,
): string | undefined {
  const names = controllers.map(({ name }) => name);
  const isSite = controllers.some(
    ({ name, site }) => site === '*' && chosen?.startsWith(`${name}/`),
  );
  if (chosen !== undefined && !isSite && !names.includes(chosen)) {
    throw new StartupError(
      `MCP_UNIFI_DEFAULT_CONTROLLER must be one of: ${names.join(', ')}.${didYouMean(chosen, names)}`,
    );
  }
  if (controllers.some(({ name, site }) => name === 'default' && site !== '*')) return 'default';
  const name = chosen ?? (names.length === 1 ? names[0] : names.find((each) => each === 'default'));
  // A console that stands for all its sites is no controller itself; every console has this site.
  const allSites = controllers.some((each) => each.name === name && each.site === '*');
  return allSites ? `${name}/default` : name;
}
