import { memoize } from 'es-toolkit/function';
import Router from 'find-my-way';
import { classicError } from './network/replies.js';
import type { Sessions } from './sessions.js';
import {
  Answer,
  type Route,
  type SimulatedApp,
  type SimulatedRequest,
  type SocketRoute,
} from './simulated-app.js';
import { osRoutes, standaloneRoutes, UNAUTHORIZED } from './unifi-os.js';

/** Turns a request away before its route runs. */
type RouteGuard = (request: SimulatedRequest, isWrite?: boolean) => Answer | undefined;

export interface Match {
  readonly route?: Route;
  readonly socket?: SocketRoute;
  readonly guard?: RouteGuard;
  readonly params: SimulatedRequest['params'];
}

type Mountable = Pick<SimulatedApp, 'routes' | 'sockets' | 'notFound'>;

const NOT_FOUND = new Answer(404, 'Not Found');
const FORBIDDEN = new Answer(403, 'Forbidden');
const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;
/** The router has no method for WebSocket upgrades, so they are filed under this one. */
export const UPGRADE = 'SUBSCRIBE';

type PathRouter = Router.Instance<Router.HTTPVersion.V1>;

/** Compiling costs more than the rest of a reset, so consoles with the same paths share a router. */
const routerFor = memoize(
  (patterns: readonly string[]): PathRouter => {
    const router = Router({ ignoreTrailingSlash: true, maxParamLength: 500 });
    for (const pattern of patterns) {
      const [method, path = ''] = pattern.split(' ');
      router.on(method as Router.HTTPMethod, path, () => undefined, pattern);
    }
    return router;
  },
  { getCacheKey: (patterns) => patterns.join() },
);

/** The routes of one listener. */
export class Routing {
  /** By method and path, such as `GET /status`. */
  private readonly targets = new Map<string, Partial<Match>>();
  private router?: PathRouter;

  mount(root: string, app: Mountable, guard?: RouteGuard): void {
    for (const route of app.routes) this.add(route.method, root + route.path, { route, guard });
    for (const socket of app.sockets ?? [])
      this.add(UPGRADE, root + socket.path, { socket, guard });
  }

  /** Answers what no route under `root` does. */
  fallBack(root: string, app?: Mountable, guard?: RouteGuard): void {
    const path = `${root}/*`;
    const handle = (request: SimulatedRequest): Answer => app?.notFound?.(request) ?? NOT_FOUND;
    for (const method of METHODS)
      this.add(method, path, { route: { method, path, handle }, guard });
  }

  find(method: string, path: string): Match {
    this.router ??= routerFor([...this.targets.keys()]);
    const found = this.router.find(method as Router.HTTPMethod, path);
    return { ...this.targets.get(found?.store as string), params: found?.params ?? {} };
  }

  private add(method: Router.HTTPMethod, path: string, target: Partial<Match>): void {
    const pattern = `${method} ${path}`;
    if (this.targets.has(pattern)) throw new Error(`The simulator has two routes for ${pattern}.`);
    this.targets.set(pattern, target);
  }
}

/** UniFi OS: its own routes, and a proxy that lets only known callers through to the apps. */
export function routeConsole(apps: ReadonlyMap<string, SimulatedApp>, sessions: Sessions): Routing {
  const proxy: RouteGuard = ({ credential, method, headers }, isWrite) => {
    if (credential === undefined || credential === 'token') {
      return sessions.isFromBeforeRestart(headers) ? FORBIDDEN : UNAUTHORIZED;
    }
    if (isWrite && sessions.viewOnly) return FORBIDDEN;
    const allowed = credential !== 'login' || method === 'GET' || sessions.hasCsrfToken(headers);
    return allowed ? undefined : FORBIDDEN;
  };
  const routing = new Routing();
  routing.mount('', { routes: osRoutes(sessions, [...apps.keys()]) });
  routing.fallBack('/proxy', undefined, proxy);
  for (const [name, app] of apps) {
    if (name === 'access') continue;
    routing.mount(`/proxy/${name}`, app, proxy);
    routing.fallBack(`/proxy/${name}`, app, proxy);
  }
  return routing;
}

export function routeStandalone(network: SimulatedApp, sessions: Sessions): Routing {
  const login: RouteGuard = ({ credential, path, headers }, isWrite) => {
    if (path === '/status') return undefined;
    if (credential === 'login') return isWrite && sessions.viewOnly ? FORBIDDEN : undefined;
    if (sessions.isFromBeforeRestart(headers)) return FORBIDDEN;
    return classicError('LoginRequired', 401).answer;
  };
  const routes = network.routes.filter(({ path }) => !path.startsWith('/integration'));
  const routing = new Routing();
  routing.mount('', { routes: standaloneRoutes(sessions) });
  routing.mount('', { routes, sockets: network.sockets }, login);
  routing.fallBack('/api', network, login);
  routing.fallBack('/v2', network, login);
  return routing;
}
