/** In seconds, which is how consoles count most times. */
export const HOUR = 3600;
export const DAY = 24 * HOUR;

export const epochSeconds = (): number => Math.floor(Date.now() / 1000);
