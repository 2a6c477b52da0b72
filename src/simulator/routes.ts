import type { Method, Route, SimulatedRequest } from './simulated-app.js';

export function route(method: Method, path: string, handle: Route['handle']): Route {
  return { method, path, handle };
}

/** The routes below `root`, for the requests that `admit` does not refuse. */
export function under(
  root: string,
  admit: (request: SimulatedRequest) => void,
  routes: readonly Route[],
): Route[] {
  return routes.map((each) => ({
    ...each,
    path: root + each.path,
    handle(request) {
      admit(request);
      return each.handle(request);
    },
  }));
}
