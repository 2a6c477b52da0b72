import { IsOptional } from 'class-validator';
import { Arg } from '../args/arg.decorators.js';
import { RowArgs } from '../args/base-args.js';
import { Period } from '../args/period.js';

export class FleetArgs extends RowArgs {
  @IsOptional()
  @Arg.text('Default: all')
  controller?: string;
}

export class FleetStateArgs extends FleetArgs {
  @Arg.flag('Only what is down or unknown')
  problems_only: boolean = false;
}

@Period(null)
export class IspMetricsArgs extends FleetArgs {
  @Arg.flag('A row for each interval, for one site')
  series: boolean = false;
}
