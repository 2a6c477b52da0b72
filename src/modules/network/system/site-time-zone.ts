import { Injectable, type OnModuleInit } from '@nestjs/common';
import { textOf, TimeZones } from '../../../index.js';
import { NetworkApi } from '../core/index.js';

/** Tells the host where Network shows a site's time zone. */
@Injectable()
export class SiteTimeZone implements OnModuleInit {
  constructor(
    private readonly zones: TimeZones,
    private readonly network: NetworkApi,
  ) {}

  onModuleInit(): void {
    this.zones.add(async ({ controller }) => {
      const [info] = await this.network.on(controller.name).classic('stat/sysinfo');
      return textOf(info?.timezone);
    });
  }
}
