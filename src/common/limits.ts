/** Authenticated requests being served at once. */
export const MAX_CONCURRENT_REQUESTS = 512;
