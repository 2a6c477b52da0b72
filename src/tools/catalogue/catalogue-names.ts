import { Injectable } from '@nestjs/common';
import { type GrantableNames, KnownNames } from '../../auth/known-names.js';
import { messageOf, StartupError } from '../../common/errors.js';
import { BUILT_IN_MODULES } from '../../config/variables.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import { Fleet } from '../../unifi/fleet/fleet.js';
import { Catalogue } from './catalogue.js';

const CLOUD_WAIT_MS = 10_000;

@Injectable()
export class CatalogueNames extends KnownNames {
  constructor(
    private readonly catalogue: Catalogue,
    private readonly consoles: ConsoleRegistry,
    private readonly fleet: Fleet,
  ) {
    super();
  }

  known(): GrantableNames {
    const { moduleTools, switchedOff, modules } = this.catalogue;
    return {
      tools: [...moduleTools, ...switchedOff],
      disabledTools: switchedOff.map((tool) => tool.name),
      modules,
      disabledModules: BUILT_IN_MODULES.filter((name) => !modules.includes(name)),
      controllers: [...this.consoles.names(), ...this.consoles.undiscovered()],
      unusedConsoles: this.fleet.unused,
      mayAwaitCloud: this.fleet.isInUse,
    };
  }

  async current(): Promise<GrantableNames> {
    await this.fleet.refreshWithin(CLOUD_WAIT_MS);
    return { ...this.known(), mayAwaitCloud: false };
  }

  controllers(): readonly string[] {
    return this.consoles.names();
  }

  async checkAtStart<T>(check: (known: GrantableNames) => T): Promise<T> {
    try {
      return check(this.known());
    } catch (error) {
      if (!this.fleet.isInUse) throw error;
    }
    await this.fleet.refreshWithin(CLOUD_WAIT_MS);
    try {
      return check(this.known());
    } catch (error) {
      const [problem = this.fleet.isStarting && 'It did not answer.'] =
        this.fleet.failures.values();
      if (!problem) throw error;
      throw new StartupError(
        `${messageOf(error)} The cloud has not listed its consoles. ${problem}`,
      );
    }
  }
}
