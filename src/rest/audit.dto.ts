import { Type } from 'class-transformer';
import { IsIn, IsInt, IsOptional, IsString, IsTimeZone, Max, Min } from 'class-validator';
import { type Outcome, OUTCOMES } from '../audit/entry/audit-entry.js';
import { CALL_STATUSES, type CallStatus } from '../audit/entry/call-status.js';
import { type Bucket, BUCKETS } from '../audit/search/audit-query.js';
import type { TypedFilter } from '../audit/search/typed-filter.js';

class FilterQuery implements TypedFilter {
  @IsOptional() @IsString() client?: string;
  @IsOptional() @IsString() tool?: string;
  @IsOptional() @IsString() controller?: string;
  @IsOptional() @IsIn(OUTCOMES) outcome?: Outcome;
  @IsOptional() @IsIn(CALL_STATUSES) status?: CallStatus;
  @IsOptional() @IsString() search?: string;
  @IsOptional() @IsString() since?: string;
  @IsOptional() @IsString() until?: string;
}

export class SearchQuery extends FilterQuery {
  @Type(() => Number) @IsInt() @Min(1) @Max(1_000) limit: number = 100;
  @IsOptional() @IsString() cursor?: string;
}

export class StatsQuery extends FilterQuery {
  @IsOptional() @IsIn(BUCKETS) bucket?: Bucket;
  @IsOptional() @IsTimeZone() zone?: string;
}

export class VerifyQuery {
  @IsOptional() @IsIn(['true', 'false']) quick?: string;
}
