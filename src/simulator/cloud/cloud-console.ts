import { objectId } from '../ids.js';
import type { SimulatorOptions } from '../simulated-app.js';
import { Simulator } from '../simulator.js';

export interface CloudConsoleOptions extends SimulatorOptions {
  readonly name: string;
  /** The host id. By default it follows from the name. */
  readonly id?: string;
  readonly offline?: boolean;
}

/** A console of the cloud's account. It costs next to nothing until a request reaches it. */
export class CloudConsole {
  readonly id: string;
  name: string;
  online: boolean;
  /** When the requests of the last minute came, oldest first. */
  recentRequests: number[] = [];
  private made?: Simulator;

  constructor(readonly options: CloudConsoleOptions) {
    this.id = options.id ?? hostId(options.name);
    this.name = options.name;
    this.online = !options.offline;
  }

  get isMade(): boolean {
    return this.made !== undefined;
  }

  /** It listens nowhere: only the cloud reaches it. */
  get simulator(): Simulator {
    return (this.made ??= new Simulator({ apps: ['protect'], identity: this.id, ...this.options }));
  }

  reset(): void {
    this.name = this.options.name;
    this.online = !this.options.offline;
    this.recentRequests = [];
    this.made?.reset();
  }

  async close(): Promise<void> {
    await this.made?.close();
  }
}

function hostId(name: string): string {
  const hex = [1, 2, 3].map((part) => objectId(`host ${part} ${name}`)).join('');
  return `${hex.slice(0, 60).toUpperCase()}:${Number.parseInt(hex.slice(60, 67), 16)}`;
}
