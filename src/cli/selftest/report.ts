import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { groupBy, uniq } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/object';
import { type Fields, fieldsIn, textOf } from '../../common/json.js';
import { VERSION } from '../../common/version.js';
import type { ControllerInfo } from '../../unifi/console.js';
import { type ObservedCall, OBSERVED_CALLS } from '../../unifi/http/observed-calls.js';
import type { Check } from './check.js';
import type { ConsoleTools } from './console-tools.js';
import { shapeOf, Vocabulary } from './shape.js';

/** As `api.err.InvalidPayload` and `CODE_NOT_EXISTS`. Any other text of an error stays out. */
const ERROR_CODE = /^(api(\.[A-Za-z-]+)+|[A-Z]+(_[A-Z]+)+)$/;
/** The segment after one of these is a site's name or id. */
const BEFORE_SITE = ['s', 'site', 'sites'];

/**
 * What a bug report needs from a run. It is built from types, status codes and this program's own
 * words, so no value of the console's has to be found and masked.
 */
export class Report {
  private readonly calls: ObservedCall[] = [];
  private readonly checks: { check: Check; refused: ObservedCall[] }[] = [];
  private callsAssigned = 0;
  private readonly observe = (call: unknown): void => void this.calls.push(call as ObservedCall);

  constructor(private readonly controller: ControllerInfo) {
    subscribe(OBSERVED_CALLS, this.observe);
  }

  /** Checks run one at a time, so the requests since the last one are this one's. */
  add(check: Check): void {
    const refused = this.calls.slice(this.callsAssigned).filter(({ failure }) => failure);
    this.callsAssigned = this.calls.length;
    this.checks.push({ check, refused });
  }

  async finish(tools: ConsoleTools): Promise<Fields> {
    const firmware = await firmwareOf(tools);
    unsubscribe(OBSERVED_CALLS, this.observe);
    const { hasApiKey, hasLogin, protectApi, writeApi, simulated, site, host } = this.controller;
    const words = new Vocabulary();
    words.learn([{ name: site, host }, ...this.calls.map(({ sent, reply }) => [sent, reply])]);
    const route = (call: ObservedCall): string => routeOf(call, words);
    return {
      mcp_unifi: VERSION,
      node: process.version,
      simulated,
      firmware,
      settings: {
        cloud: this.controller.viaCloud,
        api_key: hasApiKey,
        login: hasLogin,
        protect_api: protectApi,
        write_api: writeApi,
      },
      results: this.checks.map(({ check: { tool, status, failure }, refused }) => ({
        tool,
        status,
        failure,
        refused:
          refused.length > 0
            ? uniq(refused.map((call) => `${route(call)}: ${outcomeOf(call)}`))
            : undefined,
      })),
      requests: mapValues(groupBy(this.calls, route), (calls) => {
        const shapeIn = (part: 'sent' | 'reply'): unknown => {
          const bodies = calls.map((call) => call[part]).filter((body) => body !== undefined);
          return bodies.length > 0 ? shapeOf(bodies, words) : undefined;
        };
        return {
          outcomes: uniq(calls.map(outcomeOf)),
          sent: shapeIn('sent'),
          reply: shapeIn('reply'),
        };
      }),
    };
  }
}

function routeOf({ method, app, path }: ObservedCall, words: Vocabulary): string {
  const segments = (path.split('?', 1)[0] ?? '').split('/').map((segment, index, all) => {
    if (BEFORE_SITE.includes(all[index - 1] ?? '')) return '{site}';
    // Reports are named like `5minutes.site`.
    const parts = segment.replace(/^5(?=minutes\.)/, '').split('.');
    const isReport = all[index - 1] === 'report' && parts.every((part) => /^[a-z]+$/.test(part));
    return segment === '' || isReport || words.isRoutePart(segment) ? segment : '{id}';
  });
  return `${method} ${app} ${segments.join('/')}`;
}

function outcomeOf({ failure }: ObservedCall): string {
  if (!failure) return 'ok';
  const { status, cloudStatus, code = '', timedOut } = failure;
  if (cloudStatus !== undefined) return `${cloudStatus} from the cloud`;
  if (status === undefined) return timedOut ? 'timed out' : 'no reply';
  return ERROR_CODE.test(code) ? `${status} ${code}` : String(status);
}

async function firmwareOf(tools: ConsoleTools): Promise<Fields> {
  const read = async (tool: string): Promise<Fields> =>
    tools.has(tool) ? fieldsIn(await tools.call(tool).catch(() => undefined)) : {};
  const [network, protect] = await Promise.all([read('get_system_info'), read('get_nvr')]);
  const version = (value: unknown): string | undefined => /^\d+\.\d+\.\d+/.exec(textOf(value))?.[0];
  return {
    model: /^[A-Z][A-Z\d-]{1,15}$/.exec(textOf(network.ubnt_device_type ?? protect.type))?.[0],
    unifi_os: version(network.console_display_version),
    network: version(network.version),
    protect: version(protect.version),
  };
}
