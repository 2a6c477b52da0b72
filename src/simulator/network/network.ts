import type { SimulatedApp } from '../simulated-app.js';
import { classicError } from './replies.js';

export function simulateNetwork(): SimulatedApp {
  return {
    state: {},
    routes: [],
    notFound: () => classicError('NotFound', 404).answer,
    snapshot: () => ({}),
  };
}
