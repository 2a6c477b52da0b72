import { Injectable, Logger } from '@nestjs/common';
import { Consoles, type Step } from '../../../../index.js';
import { didYouMean, reachesController } from '../../../../internal.js';
import { SitePlanner } from '../../core/index.js';
import { differenceOf } from '../impact/access-change.js';
import type { Views } from '../impact/places.js';
import { readSiteView, type SiteView } from '../site/site-view.js';
import { GuardrailsFile } from './guardrails-file.js';
import { breachOf, type GuardrailState, stateOf } from './judge.js';
import type { Guardrail } from './parse-guardrails.js';

const MAX_TOLD = 3;

/** Holds sites and changes against MCP_UNIFI_GUARDRAILS_FILE. */
@Injectable()
export class Guardrails {
  private readonly logger = new Logger(Guardrails.name);
  private checked?: { guardrails: readonly Guardrail[]; names: readonly string[] };

  constructor(
    private readonly file: GuardrailsFile,
    private readonly consoles: Consoles,
  ) {}

  /** A site that has two controller names keeps its guardrails under both. */
  of(controller: string): Guardrail[] {
    this.warnOfUnknown();
    const siteOf = (name: string): string => {
      const { consoleId, site } = this.consoles.reader(name).controller;
      return `${consoleId} ${site}`;
    };
    // A site that has dropped off the list can still be written to, as by an undo.
    const names = (entry: string): boolean =>
      reachesController({ controller: entry }, controller) ||
      this.reachedBy(entry).some((name) => siteOf(name) === siteOf(controller));
    return this.file.guardrails.filter(
      ({ controllers }) => controllers.length === 0 || controllers.some(names),
    );
  }

  statesOf(view: SiteView, controller: string): GuardrailState[] {
    return this.of(controller).map((guardrail) => stateOf(guardrail, view));
  }

  /** Reads the site, and may name any record. Throws if a list cannot be read. */
  async readStates(controller: string): Promise<GuardrailState[]> {
    if (this.of(controller).length === 0) return [];
    const site = new SitePlanner(this.consoles.reader(controller));
    return this.statesOf(await readSiteView(site, { mayRead: () => true }), controller);
  }

  /** Says which guardrails a change newly breaks or leaves unknown. Undefined if none. */
  breachOf(
    views: Views,
    controller: string,
    steps: readonly Step[] = [],
    difference = differenceOf(views),
  ): string | undefined {
    const breaches = this.of(controller).flatMap(
      (each) => breachOf(each, views, difference, steps) ?? [],
    );
    const more =
      breaches.length > MAX_TOLD ? [`It goes against ${breaches.length - MAX_TOLD} more.`] : [];
    return [...breaches.slice(0, MAX_TOLD), ...more].join(' ') || undefined;
  }

  /** A sentence for each entry of `controllers` that names none. */
  unknownControllers(): string[] {
    return this.file.guardrails.flatMap(({ name, controllers }) =>
      controllers
        .filter((entry) => this.reachedBy(entry).length === 0)
        .map(
          (entry) =>
            `'${name}': no controller is called '${entry}'.${didYouMean(entry, this.consoles.names())}`,
        ),
    );
  }

  /** On first use, since the controllers may not be listed when the file is read. */
  private warnOfUnknown(): void {
    const [{ guardrails }, names] = [this.file, this.consoles.names()];
    if (this.checked?.guardrails === guardrails && this.checked.names === names) return;
    this.checked = { guardrails, names };
    for (const problem of this.unknownControllers()) this.logger.warn(`Guardrail ${problem}`);
  }

  private reachedBy(entry: string): string[] {
    return this.consoles.names().filter((name) => reachesController({ controller: entry }, name));
  }
}
