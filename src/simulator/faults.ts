import type { Fields } from '../common/json.js';

export interface LoggedRequest {
  readonly method: string;
  /** Without the query. */
  readonly path: string;
  readonly query: string;
  readonly body: unknown;
  /** False for logins, and for reports that are fetched with a POST. */
  readonly write: boolean;
}

export interface Fault {
  readonly method?: string;
  /** A part of the path, or a pattern for it. */
  readonly path?: string | RegExp;
  /** Match only writes, or only reads. */
  readonly write?: boolean;
  /** Let this many matching requests pass first. */
  readonly skip?: number;
  /** Strike this many times; without it, until removed. */
  readonly times?: number;

  readonly delayMs?: number;
  /** Hold the request until this resolves. */
  readonly until?: Promise<unknown>;
  /** Announce this rate limit as Protect does, and answer 429 to requests past it. */
  readonly perSecond?: number;
  /** Never answer, and apply nothing. */
  readonly hang?: boolean;
  /** Answer with this status, and apply nothing. */
  readonly status?: number;
  /** For the cloud's faults: the console applies the request before `status` is answered. */
  readonly applied?: boolean;
  /** The body that goes with `status`. */
  readonly body?: unknown;
  /** Added to the reply. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Answer 200 with a web page, and apply nothing. */
  readonly html?: boolean;
  /** Apply the request, send half of the reply and close. */
  readonly cutOff?: boolean;
  /** Apply the request and close without a reply. */
  readonly dropConnection?: boolean;
  /** Ignore this field of the request's body. Dots reach into objects. */
  readonly dropField?: string;
  /** Store these values in place of those sent. Dots reach into objects. */
  readonly alterFields?: Fields;
}

/** What faults can do to the console as a whole. */
interface ConsoleControls {
  gone(): Promise<void>;
  back(): Promise<void>;
  expireSessions(status: 401 | 403): void;
}

export class Faults {
  private readonly matchesSeen = new Map<Fault, number>();
  private window = { endsAt: 0, requests: 0 };

  constructor(private readonly controls: ConsoleControls) {}

  /** Returns a function that removes the fault. */
  add(fault: Fault): () => void {
    const own = { ...fault };
    this.matchesSeen.set(own, 0);
    return () => void this.matchesSeen.delete(own);
  }

  /** Refuses the nth write from now, counting from 1, and no other. */
  failWrite(nth: number, status = 400): () => void {
    return this.add({ write: true, skip: nth - 1, times: 1, status });
  }

  clear(): void {
    this.matchesSeen.clear();
  }

  /** Closes the listeners and every connection. The state is kept. */
  gone(): Promise<void> {
    return this.controls.gone();
  }

  /** Listens again where it did before. */
  back(): Promise<void> {
    return this.controls.back();
  }

  /** An old cookie gets 401 once it has timed out, and 403 after the console has restarted. */
  expireSessions(status: 401 | 403 = 401): void {
    this.controls.expireSessions(status);
  }

  /** Counts a request, and joins the faults that strike it. */
  strike(request: LoggedRequest): Fault {
    let struck: Fault = {};
    for (const [fault, seen] of this.matchesSeen) {
      if (!matches(fault, request)) continue;
      this.matchesSeen.set(fault, seen + 1);
      const { skip = 0, times = Infinity } = fault;
      if (seen >= skip && seen < skip + times) struck = { ...struck, ...fault };
    }
    return struck.perSecond ? { ...struck, ...this.limit(struck.perSecond) } : struck;
  }

  private limit(quota: number): Fault {
    const now = performance.now();
    if (now >= this.window.endsAt) this.window = { endsAt: now + 1000, requests: 0 };
    const headers = { 'ratelimit-policy': `"${quota}-in-1sec"; q=${quota}; w=1` };
    if (++this.window.requests <= quota) return { headers };
    return { status: 429, headers: { ...headers, 'retry-after': '1' } };
  }
}

/** The body as a console with this fault takes it. */
export async function tamper(body: Fields, { dropField, alterFields }: Fault): Promise<Fields> {
  if (!dropField && !alterFields) return body;
  const { set, unset } = await import('es-toolkit/compat');
  const copy = structuredClone(body);
  if (dropField) unset(copy, dropField);
  for (const [path, value] of Object.entries(alterFields ?? {})) set(copy, path, value);
  return copy;
}

function matches({ method, path = '', write }: Fault, request: LoggedRequest): boolean {
  return (
    (method ?? request.method) === request.method &&
    (write ?? request.write) === request.write &&
    (typeof path === 'string' ? request.path.includes(path) : request.path.search(path) >= 0)
  );
}
