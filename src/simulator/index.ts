import type { SimulatorOptions } from './simulated-app.js';
import { Simulator } from './simulator.js';

export { makeCertificate } from './certificate.js';
export type { Fault, LoggedRequest } from './faults.js';
export type { Simulator, SimulatorOptions };

export async function startSimulator(options: SimulatorOptions = {}): Promise<Simulator> {
  const simulator = new Simulator(options);
  try {
    await simulator.listen();
  } catch (error) {
    await simulator.close();
    throw error;
  }
  return simulator;
}
