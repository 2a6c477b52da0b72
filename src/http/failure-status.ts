import type { FailureKind } from '../common/errors.js';

export const STATUS_OF_FAILURE: Readonly<Record<FailureKind, number>> = {
  invalid: 400,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  unsupported: 422,
  internal: 500,
  console: 502,
  unavailable: 503,
  timeout: 504,
};
