import { Injectable } from '@nestjs/common';
import { Consoles } from '../../../index.js';
import { earlierSteps } from '../../../internal.js';
import { SitePlanner } from './planning/site-planner.js';

@Injectable()
export class NetworkApi {
  constructor(private readonly consoles: Consoles) {}

  on(controller: string): SitePlanner {
    const unifi = this.consoles.reader(controller);
    return new SitePlanner(unifi, earlierSteps(unifi));
  }
}
