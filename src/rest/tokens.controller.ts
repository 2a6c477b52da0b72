import {
  Body,
  Controller,
  Delete,
  Get,
  Header,
  HttpCode,
  Param,
  Post,
  Query,
  UsePipes,
} from '@nestjs/common';
import { IsOptional, IsString, MaxLength } from 'class-validator';
import type { Caller } from '../auth/caller.js';
import { CurrentCaller, RequiresRole } from '../auth/http/route.decorators.js';
import { TokenAdmin } from '../auth/tokens/token-admin.js';
import { type Explanation, TokenDirectory } from '../auth/tokens/token-directory.js';
import type { NewToken, TokenView } from '../auth/tokens/token-views.js';
import { briefly } from './brief-explanation.js';
import { validationPipe } from './validation-pipe.js';

class ScopeBody {
  @MaxLength(16_384) @IsString() scope!: string;
}

class CreateBody extends ScopeBody {
  @MaxLength(100) @IsString() name!: string;
  @IsOptional() @MaxLength(100) @IsString() expires?: string | null;
}

class RotateBody {
  @IsOptional() @MaxLength(100) @IsString() grace?: string | null;
}

@Controller('tokens')
@RequiresRole('admin')
// A misspelt `expires` must not give a token that never does.
@UsePipes(validationPipe({ stopAtFirstError: true }))
export class TokensController {
  constructor(
    private readonly admin: TokenAdmin,
    private readonly directory: TokenDirectory,
  ) {}

  @Get()
  list(): Promise<TokenView[]> {
    return this.directory.list();
  }

  @Post()
  @Header('cache-control', 'no-store')
  create(
    @CurrentCaller() caller: Caller,
    @Body() { name, scope, expires }: CreateBody,
  ): Promise<NewToken> {
    return this.admin.create(caller, { name, scope, expires: expires ?? undefined });
  }

  @Post('explain')
  @HttpCode(200)
  explainScope(
    @CurrentCaller() caller: Caller,
    @Body() { scope }: ScopeBody,
    @Query('brief') brief?: string,
  ): Explanation {
    const explanation = this.directory.explainScope(caller, scope);
    return brief === 'true' ? briefly(explanation) : explanation;
  }

  @Get(':name')
  async explainClient(
    @CurrentCaller() caller: Caller,
    @Param('name') name: string,
    @Query('brief') brief?: string,
  ): Promise<Explanation> {
    const explanation = await this.directory.explainClient(caller, name);
    return brief === 'true' ? briefly(explanation) : explanation;
  }

  @Post(':name/rotate')
  @HttpCode(200)
  @Header('cache-control', 'no-store')
  rotate(
    @CurrentCaller() caller: Caller,
    @Param('name') name: string,
    @Body() body?: RotateBody,
  ): Promise<NewToken> {
    return this.admin.rotate(caller, name, body?.grace ?? undefined);
  }

  @Delete(':name')
  revoke(@CurrentCaller() caller: Caller, @Param('name') name: string): Promise<TokenView> {
    return this.admin.revoke(caller, name);
  }
}
