import { applyDecorators } from '@nestjs/common';
import { Transform } from 'class-transformer';
import { IsOptional, ValidateBy } from 'class-validator';
import { MAX_TEXT_LENGTH } from './arg-limits.js';
import { Arg } from './arg.decorators.js';

const TOO_LONG = `$property takes at most ${MAX_TEXT_LENGTH} characters`;

/** Published as a text, which every model can send. An object or a list is taken as its JSON. */
function Expression(description: string): PropertyDecorator {
  return applyDecorators(
    IsOptional(),
    Transform(({ obj, key }: { obj: Record<string, unknown>; key: string }) =>
      typeof obj[key] === 'object' ? JSON.stringify(obj[key]) : obj[key],
    ),
    Arg.text(description),
    ValidateBy({
      name: 'isShort',
      validator: { validate: isShort, defaultMessage: () => TOO_LONG },
    }),
  );
}

function isShort(text: unknown): boolean {
  return String(text).length <= MAX_TEXT_LENGTH;
}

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

  @Expression('a=x|y, b<5, c>1, d present')
  where?: string;

  @Expression('field or -field')
  sort?: string;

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
