import type { INestApplicationContext } from '@nestjs/common';
import { Credentials } from '../../auth/credentials.js';
import { openWarnings } from '../../auth/open-warnings.js';
import { ConfiguredTokens } from '../../auth/tokens/configured-tokens.js';
import { IssuedTokens } from '../../auth/tokens/issued-tokens.js';
import { StartupError } from '../../common/errors.js';
import { loadSettings } from '../../config/load-settings.js';
import type { Settings } from '../../config/settings.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import { withLocalApp } from '../local-app.js';
import type { OutputOptions } from '../options.js';
import { printJson, printLine } from '../print.js';
import { checkCloud, checkCloudGrants } from './doctor-cloud.js';
import { checkConsole, type Finding } from './doctor-console.js';
import { checkGuardrails } from './doctor-guardrails.js';

export async function doctor({ json }: OutputOptions): Promise<void> {
  const findings = await examine().catch((error: unknown): Finding[] => {
    if (!(error instanceof StartupError)) throw error;
    return [{ check: 'settings', status: 'failed', detail: error.message }];
  });
  if (findings.some(({ status }) => status === 'failed')) process.exitCode = 1;
  if (json) return printJson(findings);
  for (const { status, controller, check, detail } of findings) {
    printLine(`${status.padEnd(8)}${controller ? `[${controller}] ` : ''}${check}: ${detail}`);
  }
}

/** Starting the application tries the data folder, the database, the audit sink and the plugins. */
async function examine(): Promise<Finding[]> {
  // What would be logged is reported as findings.
  const settings = loadSettings({ ...process.env, LOG_LEVEL: 'error' });
  return withLocalApp(async (app) => {
    const registry = app.get(ConsoleRegistry);
    const real = settings.simulated ? [] : settings.controllers;
    const consoles = await Promise.all(
      real.map((each) => checkConsole(each, settings.modules, registry)),
    );
    const cloud = await checkCloud(app, settings);
    const detail = `Modules: ${settings.modules.join(', ')}. Data folder: ${settings.dataDir}.`;
    return [
      { check: 'settings', status: 'ok', detail },
      ...settings.warnings.map((warning): Finding => ({
        check: 'settings',
        status: 'warning',
        detail: warning,
      })),
      ...(await checkTokens(app, settings)),
      ...consoles.flat(),
      ...cloud,
      ...(await checkGuardrails(app, settings)),
    ];
  }, settings);
}

async function checkTokens(
  app: INestApplicationContext,
  { transport, auth, http }: Settings,
): Promise<Finding[]> {
  const check = 'tokens';
  if (transport === 'stdio') return [];
  try {
    const clients = [
      ...app.get(ConfiguredTokens).callers.values(),
      ...(await app.get(IssuedTokens).active()),
    ];
    const names = clients.map(({ clientId }) => clientId).join(', ');
    if (names) {
      const found: Finding = { check, status: 'ok', detail: `Clients: ${names}.` };
      return [found, ...checkCloudGrants(app, clients)];
    }
    if (await app.get(Credentials).admitsAnonymous()) {
      return openWarnings(http.host).map((detail) => ({ check, status: 'warning', detail }));
    }
    if (!auth.required || auth.oauth) return [];
    const detail =
      'There are none, so only stdio will start. For HTTP, run `token create` or set MCP_UNIFI_AUTH_TOKENS.';
    return [{ check, status: 'warning', detail }];
  } catch (error) {
    if (!(error instanceof StartupError)) throw error;
    return [{ check, status: 'failed', detail: error.message }];
  }
}
