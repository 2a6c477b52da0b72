// Each limit ends before the next, so that a call fails with the error that names the cause.

/** For a lock. Longer than a large restore holds a controller, shorter than a client's minute. */
export const LOCK_WAIT_MS = 55_000;

/** Planning holds the lock. It gives up first, so that a plan that hangs fails no other change. */
export const PLANNING_TIMEOUT_MS = LOCK_WAIT_MS - 1_000;

/**
 * For turns under the cloud's rate limit. Four plans can use up a minute's requests, so one waits as
 * long as it can and still get its replies before planning times out.
 */
export const PLAN_WAIT_MS = PLANNING_TIMEOUT_MS - 4_000;
