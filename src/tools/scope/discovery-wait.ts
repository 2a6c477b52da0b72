import { Injectable } from '@nestjs/common';
import { attempt } from 'es-toolkit/util';
import { Fleet } from '../../unifi/fleet/fleet.js';
import { argumentsOf } from '../args/parse-args.js';
import { Catalogue } from '../catalogue/catalogue.js';
import { ALL_CONTROLLERS } from '../invocation.js';
import type { CallRequest } from '../tool-request.js';
import { typedController } from './controller-names.js';
import { Scope } from './scope.js';

/** With nothing stored, a call can do nothing without the cloud's answer. */
const UNLISTED_WAIT_MS = 15_000;
/** For what can do without: a handshake, or a call while the stored list may be a little behind. */
const SHORT_WAIT_MS = 2_000;

/** Start-up does not wait for the cloud to list its consoles, so the first calls do. */
@Injectable()
export class DiscoveryWait {
  constructor(
    private readonly fleet: Fleet,
    private readonly scope: Scope,
    private readonly catalogue: Catalogue,
  ) {}

  /** Each gives undefined if there is nothing to wait for, and never rejects. */
  beforeListing(): Promise<void> | undefined {
    return this.fleet.isStarting && this.isBlind
      ? this.fleet.refreshWithin(SHORT_WAIT_MS)
      : undefined;
  }

  beforeCall({ caller, tool: name, args }: CallRequest): Promise<void> | undefined {
    if (!this.fleet.isInUse) return undefined;
    const tool = this.catalogue.find(name);
    const sent = argumentsOf(args)?.controller;
    if (!this.fleet.isStarting) {
      const isOnAll = tool?.module !== undefined && typedController(sent) === ALL_CONTROLLERS;
      // Such a call passes over the consoles that are offline, and one may have come back.
      const skips = isOnAll && this.scope.unasked(caller, tool).length > 0;
      return skips ? this.fleet.refreshWithin(SHORT_WAIT_MS) : undefined;
    }
    if (tool?.module !== undefined) {
      const [, known] = attempt(() => this.scope.controllerFor(caller, tool, sent));
      if (known && known !== ALL_CONTROLLERS) return undefined;
    }
    return this.fleet.refreshWithin(this.isBlind ? UNLISTED_WAIT_MS : SHORT_WAIT_MS);
  }

  private get isBlind(): boolean {
    return this.fleet.unlisted.length > 0;
  }
}
