import { uuid } from './ids.js';
import { classicError, ok } from './network/replies.js';
import { route } from './routes.js';
import type { Sessions } from './sessions.js';
import { Answer, Refusal, type Route, type SimulatedRequest } from './simulated-app.js';

export const UNAUTHORIZED = new Answer(401, 'Unauthorized');

export const WEB_PAGE = new Answer(
  200,
  '<!doctype html><html lang="en"><head><title>UniFi OS</title></head><body></body></html>',
  { 'content-type': 'text/html; charset=utf-8' },
);

/** What the console itself serves, outside any application. */
export function osRoutes(sessions: Sessions, installed: readonly string[]): Route[] {
  const owner = { unique_id: uuid('owner'), username: 'admin', status: 'ACTIVE' };
  const loggedIn = (body: unknown) => (request: SimulatedRequest) =>
    request.credential === 'login' ? body : UNAUTHORIZED;
  return [
    route('GET', '/', () => WEB_PAGE),
    route('GET', '/status', () => WEB_PAGE),
    route('GET', '/api/system', () => ({
      hardware: { shortname: 'UDMPRO' },
      name: 'Harbour Studio',
      mac: '020000000001',
      deviceState: 'setup',
      hasInternet: true,
      cloudConnected: false,
      remoteAccessEnabled: false,
      isSsoEnabled: false,
    })),
    route('GET', '/api/apps', () => ({
      apps: [],
      controllers: installed.map((name) => ({ name })),
    })),
    route('GET', '/api/users/self', loggedIn(owner)),
    // No reply of this route is on record, so the simulator claims no field.
    route('GET', '/api/firmware/update', loggedIn({})),
    {
      method: 'POST',
      path: '/api/auth/login',
      search: true,
      handle: (request) => {
        const headers = sessions.logIn(request);
        if (headers) return new Answer(200, owner, headers);
        const errors = ['Invalid username or password'];
        throw new Refusal(401, { errors }, sessions.anonymousHeaders());
      },
    },
    logout('/api/auth/logout', sessions, { success: true }),
  ];
}

/** What a self-hosted Network application serves without a login. */
export function standaloneRoutes(sessions: Sessions): Route[] {
  return [
    route('GET', '/', () => new Answer(302, '', { location: '/manage' })),
    route('GET', '/manage', () => WEB_PAGE),
    {
      method: 'POST',
      path: '/api/login',
      search: true,
      handle: (request) => {
        const headers = sessions.logIn(request);
        if (!headers) throw classicError('Invalid');
        return new Answer(200, ok([]), headers);
      },
    },
    logout('/api/logout', sessions, ok([])),
  ];
}

function logout(path: string, sessions: Sessions, reply: unknown): Route {
  const handle = ({ headers }: SimulatedRequest): unknown => {
    sessions.logOut(headers);
    return reply;
  };
  return { method: 'POST', path, search: true, handle };
}
