import type { Fault } from '../../src/simulator/index.js';

/** Keeps the matching requests waiting until the returned function is called. */
export function hold({ faults }: { faults: { add(fault: Fault): () => void } }, match: Fault = {}) {
  let release!: () => void;
  const remove = faults.add({ ...match, until: new Promise<void>((go) => (release = go)) });
  return () => {
    remove();
    release();
  };
}
