import { type CloudOptions, SimulatedCloud } from './cloud/simulated-cloud.js';
import type { SimulatorOptions } from './simulated-app.js';
import { Simulator } from './simulator.js';

export { makeCertificate } from './certificate.js';
export type { Fault, LoggedRequest } from './faults.js';
export type { CloudOptions, SimulatedCloud, Simulator, SimulatorOptions };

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

export async function startCloud(options: CloudOptions = {}): Promise<SimulatedCloud> {
  const cloud = new SimulatedCloud(options);
  await cloud.listen();
  return cloud;
}
