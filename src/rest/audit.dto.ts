import { Transform, Type } from 'class-transformer';
import { IsDate, IsIn, IsInt, IsOptional, IsString, Max, Min } from 'class-validator';
import { type Outcome, OUTCOMES } from '../audit/entry/audit-entry.js';
import { type Bucket, BUCKETS } from '../audit/search/audit-query.js';
import { parseTime } from '../audit/search/parse-time.js';
import { textOf } from '../common/json.js';

const Time = (): PropertyDecorator => Transform(({ key, value }) => parseTime(key, textOf(value)));

class FilterQuery {
  @IsOptional() @IsString() client?: string;
  @IsOptional() @IsString() tool?: string;
  @IsOptional() @IsString() controller?: string;
  @IsOptional() @IsIn(OUTCOMES) outcome?: Outcome;
  @IsOptional() @Time() @IsDate() since?: Date;
  @IsOptional() @Time() @IsDate() until?: Date;
}

export class SearchQuery extends FilterQuery {
  @Type(() => Number) @IsInt() @Min(1) @Max(1_000) limit: number = 100;
  @IsOptional() @IsString() cursor?: string;
}

export class StatsQuery extends FilterQuery {
  @IsOptional() @IsIn(BUCKETS) bucket?: Bucket;
}
