import { IsOptional } from 'class-validator';
import { Arg, WriteArgs } from '../../../index.js';

export const YEAR_HOURS = 8760;

/** What a voucher or an authorisation allows a guest. */
export class PassArgs extends WriteArgs {
  @Arg.integer('', { min: 1, max: YEAR_HOURS * 60 }) minutes: number = 1440;
  @IsOptional() @Arg.integer('', { min: 2, max: 100_000 }) down_kbps?: number;
  @IsOptional() @Arg.integer('', { min: 2, max: 100_000 }) up_kbps?: number;
  @IsOptional() @Arg.integer('', { min: 1, max: 1_048_576 }) data_limit_mb?: number;
}
