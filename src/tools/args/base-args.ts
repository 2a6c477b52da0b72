import { IsOptional } from 'class-validator';
import { Arg } from './arg.decorators.js';

export class ControllerArgs {
  /** By the time a tool runs, this is a real name within the caller's scope. */
  @Arg.text()
  controller: string = 'default';
}

/** The host acts on these after the tool returns. A subclass may give `limit` a default. */
export class RowArgs {
  @IsOptional()
  @Arg.text('Text in any field')
  search?: string;

  @IsOptional()
  @Arg.list('string', '["*"] for all')
  fields?: string[];

  @IsOptional()
  @Arg.integer('', { min: 1 })
  limit?: number;

  @IsOptional()
  @Arg.text()
  cursor?: string;
}

export class ListArgs extends RowArgs implements ControllerArgs {
  @Arg.text()
  controller: string = 'default';
}

export class WriteArgs extends ControllerArgs {
  @Arg.flag('Preview only')
  dry_run: boolean = false;

  /** The host acts on it, and a tool never sees it. The server's instructions describe it once. */
  @IsOptional()
  @Arg.text()
  declare undo_at?: string;
}
