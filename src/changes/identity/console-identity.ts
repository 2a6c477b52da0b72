import { intersection } from 'es-toolkit/array';
import type { ControllerInfo } from '../../unifi/console.js';

/** An application with records of its own. Network has them for each site. */
export type IdentifiedApp = 'network' | 'protect' | 'access';

/** The ids that a console gave itself, by their sort. The most reliable sort comes first. */
export type OwnIds = Readonly<Record<string, readonly string[]>>;

/** Which console and site a change is for. Its ids outlast a new address or certificate. */
export interface ConsoleIdentity {
  readonly app: IdentifiedApp;
  /** Where it was reached: application, host, port and site. */
  readonly address: string;
  /** The site's short name, which never changes. Only Network has sites. */
  readonly site?: string;
  /** Undefined if the console has never answered at this address. */
  readonly ids?: OwnIds;
  /** For a change that spans applications: the identities of the rest. */
  readonly others?: readonly ConsoleIdentity[];
}

/** `unsure` if there are no ids to compare, `unreachable` if the console is away and may have some. */
export type ConsoleMatch = 'same' | 'different' | 'unsure' | 'unreachable';

const WORST_FIRST: readonly ConsoleMatch[] = ['different', 'unreachable', 'unsure', 'same'];

export const SIMULATOR_LABEL = 'the simulator';

export function consoleLabel({ simulated, host, site }: ControllerInfo): string {
  return simulated ? SIMULATOR_LABEL : `${host} (site ${site})`;
}

/** One identity for a change that writes to all of these. */
export function joinIdentities([first, ...others]: readonly ConsoleIdentity[]): ConsoleIdentity {
  if (!first) throw new TypeError('A change writes to at least one application.');
  return others.length > 0 ? { ...first, others } : first;
}

/** The worst match among the applications that both name. */
export function matchConsoles(then: ConsoleIdentity, now: ConsoleIdentity): ConsoleMatch {
  const matches = partsOf(then).flatMap((part) =>
    partsOf(now)
      .filter(({ app }) => app === part.app)
      .map((other) => matchApp(part, other)),
  );
  return WORST_FIRST.find((match) => matches.includes(match)) ?? 'different';
}

function partsOf(identity: ConsoleIdentity): ConsoleIdentity[] {
  return [identity, ...(identity.others ?? [])];
}

/** The first sort of id that both have decides. Without one, only the address can. */
function matchApp(then: ConsoleIdentity, now: ConsoleIdentity): ConsoleMatch {
  if (then.site !== now.site) return 'different';
  for (const [sort, ids] of Object.entries(then.ids ?? {})) {
    const others = now.ids?.[sort] ?? [];
    if (ids.length === 0 || others.length === 0) continue;
    if (intersection(ids, others).length > 0) return 'same';
    // Nothing confirms that the move to Network 11 keeps this id, so a new one proves too little.
    return sort === 'anonymous_id' && then.address === now.address ? 'unsure' : 'different';
  }
  if (then.address === now.address) return 'same';
  return now.ids ? 'unsure' : 'unreachable';
}

export function parseIdentity(stored: string): ConsoleIdentity {
  return JSON.parse(stored) as ConsoleIdentity;
}
